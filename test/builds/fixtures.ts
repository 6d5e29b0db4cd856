import { mkdirSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Verdict } from '@affected/core';
import { doubles, inFolder, manifest, MATH, member, triples, workspace } from '../npm/fixtures.ts';
import type { Files } from '../support/npm-workspace.ts';
import type { Repo } from '../support/repo.ts';
import { checkout } from '../support/tools.ts';

export const SOURCE = 'packages/lib/src/index.js';
export const OUTPUT = 'packages/lib/dist/index.js';
export const DOUBLE_TEST = 'packages/app/double.test.js';
export const TRIPLE_TEST = 'packages/app/triple.test.js';
export const COPY = 'node ../../copy.cjs';

export const COMMON: Files = {
  '.gitignore': 'node_modules\ndist\n*.tsbuildinfo\n',
  'copy.cjs': `const fs = require('node:fs');
if (fs.readFileSync('src/index.js', 'utf8').includes('BROKEN')) throw new Error('cannot compile');
fs.cpSync('src', 'dist', { recursive: true });
`,
};

/** A package that is loaded through `dist/`, which its build copies from `src/`. */
export function built(name: string, source: string, fields: object = {}): Files {
  // The linter is left out, and what remains starts without npm, which keeps these tests quick.
  const scripts = { build: `${COPY} && publint` };
  const own = manifest(name, { exports: './dist/index.js', scripts, ...fields });
  return inFolder(`packages/${name}`, { 'package.json': own, 'src/index.js': source });
}

export function app(from = 'lib', fields: object = {}): Files {
  const tests = { 'double.test.js': doubles(from), 'triple.test.js': triples(from) };
  return member('app', tests, { dependencies: { [from]: '*' }, ...fields });
}

/** `app` tests both functions of `lib`, which has never been built. */
export function libAndApp(more: Files = {}): Files {
  return workspace({ ...COMMON, ...built('lib', MATH), ...app(), ...more });
}

/** The modules whose build ran, in order. */
export function builtIn({ tasks }: Verdict): string[] {
  return tasks.filter(({ kind, cached }) => kind === 'build' && !cached).map((task) => task.module);
}

/** Installs a package with its programs, from the `node_modules` in a folder. */
export function link(repo: Repo, name: string, from = checkout): void {
  const path = `node_modules/${name}`;
  for (const dir of ['node_modules/.bin', dirname(path)])
    mkdirSync(repo.path(dir), { recursive: true });
  symlinkSync(join(from, path), repo.path(path));
  const { bin = {} } = JSON.parse(repo.read(`${path}/package.json`)) as {
    bin?: Record<string, string>;
  };
  for (const [program, file] of Object.entries(bin))
    symlinkSync(join('..', name, file), repo.path(`node_modules/.bin/${program}`));
}

/** The files, with these fields laid over the root's manifest. */
export function withRoot(fields: object, files: Files): Files {
  return { ...files, 'package.json': { ...(files['package.json'] as object), ...fields } };
}
