import type { Files } from '../support/npm-workspace.ts';

export const VERSIONS = ['vitest3', 'vitest4', 'vitest5'] as const;

/** Two functions, so that a test can load the file and enter only one. */
export const MATH = `export function double(n) { return n * 2; }
export function triple(n) { return n * 3; }
`;

/** A test file with one test. `head` goes above it. */
export function testFile(head: string, body: string): string {
  return `import { expect, test, vi } from 'vitest';\n${head}\ntest('works', async () => {\n${body}\n});\n`;
}

export const doubles = (from: string): string =>
  testFile(`import { double } from '${from}';`, 'expect(double(2)).toBe(4);');

export const triples = (from: string): string =>
  testFile(`import { triple } from '${from}';`, 'expect(triple(2)).toBe(6);');

export function config(test: object = {}, rest: object = {}): string {
  return `export default ${JSON.stringify({ ...rest, test })};\n`;
}

export function manifest(name: string, fields: object = {}): object {
  return { name, version: '1.0.0', type: 'module', ...fields };
}

export const WITH_VITEST = { scripts: { test: 'vitest run' }, devDependencies: { vitest: '*' } };

export function single(files: Files): Files {
  return { 'package.json': manifest('single', WITH_VITEST), ...files };
}

/** A workspace whose root runs all tests. */
export function workspace(files: Files): Files {
  const root = manifest('root', { private: true, workspaces: ['packages/*'], ...WITH_VITEST });
  return { 'package.json': root, 'vitest.config.ts': config(), ...files };
}

export function inFolder(dir: string, files: Files): Files {
  return Object.fromEntries(Object.entries(files).map(([file, text]) => [`${dir}/${file}`, text]));
}

export function member(name: string, files: Files, fields: object = {}): Files {
  const own = manifest(name, { exports: './index.ts', ...fields });
  return inFolder(`packages/${name}`, { 'package.json': own, ...files });
}

export const LIB = 'packages/lib/index.ts';
export const LIB_TEST = 'packages/lib/triple.test.ts';
export const APP_TEST = 'packages/app/double.test.ts';

/** `app` tests `double` from `lib`, whose own test enters only `triple`. */
export function libAndApp(fields: object = {}, range = '*'): Files {
  return {
    ...member('lib', { 'index.ts': MATH, 'triple.test.ts': triples('./index') }, fields),
    ...member(
      'app',
      { 'double.test.ts': doubles('lib') },
      { dependencies: { lib: range }, ...fields },
    ),
  };
}
