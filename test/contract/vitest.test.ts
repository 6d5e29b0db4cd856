import { Repo } from '../support/repo.ts';
import { describeContract } from './contract.ts';

const testOf = (imports: string, body: string) =>
  `import { expect, test } from 'vitest';\n${imports}\ntest('works', async () => {\n${body}\n});\n`;
const usingCore = (name: string, body: string) => testOf(`import { ${name} } from 'core';`, body);
const usingFs = (body: string) => testOf(`import { readFileSync } from 'node:fs';`, body);
const manifest = (name: string, more = {}) => ({
  name,
  type: 'module',
  exports: './index.ts',
  ...more,
});

describeContract('Vitest', {
  core: 'packages/core/index.ts',
  data: 'packages/app/number.txt',
  tests: {
    double: 'packages/app/double.test.ts',
    triple: 'packages/core/triple.test.ts',
    base: 'packages/app/base.test.ts',
    data: 'packages/app/data.test.ts',
    other: 'packages/other/other.test.ts',
  },
  create: (extra) =>
    Repo.create({
      'package.json': { workspaces: ['packages/*'], scripts: { test: 'vitest run' } },
      'packages/core/package.json': manifest('core'),
      'packages/core/index.ts': `export const BASE = 10;
export function double(n: number) {\n  return n * 2;\n}
export function triple(n: number) {\n  return n * 3;\n}\n`,
      'packages/core/triple.test.ts': usingCore('triple', 'expect(triple(2)).toBe(6);'),
      'packages/app/package.json': manifest('app', { dependencies: { core: '*' } }),
      'packages/app/number.txt': '7\n',
      'packages/app/double.test.ts': usingCore('double', 'expect(double(5)).toBe(10);'),
      'packages/app/base.test.ts': usingCore('BASE', 'expect(BASE).toBe(10);'),
      'packages/app/data.test.ts': usingFs(
        `expect(Number(readFileSync(new URL('number.txt', import.meta.url), 'utf8'))).toBe(7);`,
      ),
      'packages/other/package.json': manifest('other'),
      'packages/other/other.test.ts': testOf('', 'expect(1).toBe(1);'),
      ...extra,
    }),
  // Vite finds the import ahead, but compiles `core` only when it is reached.
  gated: (before, after) => [
    'packages/app/gated.test.ts',
    usingFs(`readFileSync(${JSON.stringify(before)});
const { double } = await import('core');
readFileSync(${JSON.stringify(after)});
expect(double(5)).toBe(10);`),
  ],
  endless: ['packages/other/endless.test.ts', testOf('', 'for (;;);')],
});
