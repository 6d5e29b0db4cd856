// Bundles the workspace into dist/, the one installable package.
import {
  chmodSync,
  cpSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { basename, join } from 'node:path';
import { digestOf } from '@affected/core';
import { configSchema } from '@affected/workspace';
import { build, type BuildOptions, type BuildResult } from 'esbuild';
import * as z from 'zod';
import manifest from '../package.json' with { type: 'json' };

const BUILD_PLACEHOLDER = 'the-build-digest';
const root = join(import.meta.dirname, '..');
const dist = join(root, 'dist');

const common = {
  absWorkingDir: root,
  outdir: dist,
  bundle: true,
  platform: 'node',
  target: 'node20.19',
  mainFields: ['module', 'main'],
  // These ship native code, so they are installed, not bundled.
  external: Object.keys(manifest.dependencies),
  define: { BUILD_ID: JSON.stringify(BUILD_PLACEHOLDER) },
  legalComments: 'none',
  metafile: true,
  write: false,
} as const satisfies BuildOptions;

const asModule = {
  ...common,
  format: 'esm',
  // For bundled CommonJS libraries.
  banner: {
    js: "const require = process.getBuiltinModule('node:module').createRequire(import.meta.url), __filename = import.meta.filename;",
  },
} as const satisfies BuildOptions;

// What starts on every hook or in every worker is CommonJS, which Node loads sooner.
const asScript = {
  ...common,
  format: 'cjs',
  outExtension: { '.js': '.cjs' },
  define: {
    ...common.define,
    'import.meta.dirname': '__dirname',
    'import.meta.filename': '__filename',
  },
} as const satisfies BuildOptions;

const results = await Promise.all([
  build({
    ...asScript,
    entryPoints: { affected: 'packages/cli/src/bin.ts' },
    banner: { js: '#!/usr/bin/env node' },
  }),
  build({
    ...asScript,
    entryPoints: {
      launcher: 'packages/daemon/src/launcher.ts',
      'vitest-probe': 'adapters/npm/src/vitest/probe.ts',
    },
  }),
  build({
    ...asModule,
    splitting: true,
    // V8 keeps the source in the daemon's memory.
    minifyWhitespace: true,
    chunkNames: 'shared-[hash]',
    entryPoints: { main: 'packages/cli/src/main.ts', daemon: 'packages/cli/src/daemon.ts' },
  }),
  build({
    ...common,
    format: 'esm',
    entryPoints: {
      'vitest-host': 'adapters/npm/src/vitest/host/main.ts',
      'vitest-provider': 'adapters/npm/src/vitest/provider.ts',
      'prettier-host': 'adapters/tools/src/prettier-host.ts',
    },
  }),
]);

const files = results.flatMap(({ outputFiles }) => outputFiles);
const plugin = join(root, 'adapters/pytest/python');
const pluginFiles = readdirSync(plugin, { recursive: true, encoding: 'utf8' })
  .filter((file) => file.endsWith('.py'))
  .sort();
const buildId = digestOf([
  ...files.map(({ text }) => text),
  ...pluginFiles.map((file) => readFileSync(join(plugin, file), 'utf8')),
]);
rmSync(dist, { recursive: true, force: true });
mkdirSync(dist);
for (const { path, text } of files)
  writeFileSync(join(dist, basename(path)), text.replaceAll(BUILD_PLACEHOLDER, buildId));
for (const file of pluginFiles) cpSync(join(plugin, file), join(dist, 'python', file));
chmodSync(join(dist, 'affected.cjs'), 0o755);
writeFileSync(
  join(dist, 'config.schema.json'),
  JSON.stringify(z.toJSONSchema(configSchema, { io: 'input', target: 'draft-7' }), null, 2),
);
writeFileSync(join(dist, 'LICENSES.txt'), bundledLicences(results));

function bundledLicences(bundles: BuildResult<typeof common>[]): string {
  const inputs = bundles.flatMap(({ metafile }) => Object.keys(metafile.inputs));
  const folders = new Set(
    inputs.flatMap((path) => /.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []),
  );
  return [...folders]
    .sort()
    .map((folder) => {
      const texts = readdirSync(join(root, folder))
        .filter((name) => /^licen[cs]e/i.test(name))
        .map((name) => readFileSync(join(root, folder, name), 'utf8'));
      return [folder.replace(/.*node_modules\//, ''), ...texts].join('\n\n');
    })
    .join(`\n${'-'.repeat(80)}\n`);
}
