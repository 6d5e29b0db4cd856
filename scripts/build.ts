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
import { recipesSchema } from '@affected/recipes';
import { CONFIG_FILE, configSchema } from '@affected/workspace';
import { build, type BuildOptions, type BuildResult } from 'esbuild';
import picomatch from 'picomatch';
import * as z from 'zod';
import manifest from '../package.json' with { type: 'json' };

const BUILD_PLACEHOLDER = 'the-build-digest';
const root = join(import.meta.dirname, '..');
const dist = join(root, 'dist');

/** What a package ships beside the main bundle, as its manifest lists it under `bundle`. */
const entries = z.record(z.string(), z.string()).default({});
const partSchema = z.object({
  bundle: z
    .object({ modules: entries, scripts: entries, assets: z.array(z.string()).default([]) })
    .prefault({}),
});
const parts = ['packages', 'adapters']
  .flatMap((group) => readdirSync(join(root, group)).map((name) => join(root, group, name)))
  .map((dir) => ({
    dir,
    ...partSchema.parse(JSON.parse(readFileSync(join(dir, 'package.json'), 'utf8'))),
  }));
const entryPoints = (kind: 'modules' | 'scripts'): { in: string; out: string }[] =>
  parts.flatMap(({ dir, bundle }) =>
    Object.entries(bundle[kind]).map(([out, source]) => ({ in: join(dir, source), out })),
  );

const common = {
  absWorkingDir: root,
  outdir: dist,
  bundle: true,
  platform: 'node',
  target: 'node26',
  mainFields: ['module', 'main'],
  // These ship native code, so they are installed, not bundled.
  external: Object.keys(manifest.dependencies),
  define: { BUILD_ID: JSON.stringify(BUILD_PLACEHOLDER) },
  legalComments: 'none',
  metafile: true,
  write: false,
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
  build({ ...asScript, entryPoints: entryPoints('scripts') }),
  // V8 keeps the source in the daemon's memory.
  build({ ...asScript, minifyWhitespace: true, entryPoints: { main: 'packages/cli/src/main.ts' } }),
  build({ ...common, format: 'esm', entryPoints: entryPoints('modules') }),
]);

const files = results.flatMap(({ outputFiles }) => outputFiles);
const assets = parts.flatMap(({ dir, bundle }) =>
  readdirSync(dir)
    .filter((name) => bundle.assets.some((pattern) => pattern.startsWith(`${name}/`)))
    .flatMap((name) =>
      readdirSync(join(dir, name), { recursive: true, encoding: 'utf8' }).map(
        (file) => `${name}/${file}`,
      ),
    )
    .filter((file) => picomatch.isMatch(file, bundle.assets))
    .sort()
    .map((file) => ({ from: join(dir, file), to: join(dist, file) })),
);
const buildId = digestOf([
  ...files.map(({ text }) => text),
  ...assets.map(({ from }) => readFileSync(from, 'utf8')),
]);
rmSync(dist, { recursive: true, force: true });
mkdirSync(dist);
for (const { path, text } of files)
  writeFileSync(join(dist, basename(path)), text.replaceAll(BUILD_PLACEHOLDER, buildId));
for (const { from, to } of assets) cpSync(from, to);
chmodSync(join(dist, 'affected.cjs'), 0o755);
writeFileSync(
  join(dist, 'config.schema.json'),
  JSON.stringify(
    z.toJSONSchema(
      configSchema.extend({ recipes: recipesSchema.optional() }).meta({ title: CONFIG_FILE }),
      { io: 'input', target: 'draft-7' },
    ),
    null,
    2,
  ),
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
