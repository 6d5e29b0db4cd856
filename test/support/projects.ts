import { Checkpoint } from './checkpoint.ts';
import type { Files } from './npm-workspace.ts';
import { Repo } from './repo.ts';

export const ROUND = 'packages/money/src/round.ts';
export const TOTAL_TEST = 'packages/cart/test/total.test.ts';

/** Two packages under Vitest. Only the test in `cart` notices how `money` rounds. */
export const SHOP: Files = {
  'package.json': {
    name: 'shop',
    type: 'module',
    workspaces: ['packages/*'],
    scripts: { test: 'vitest run' },
    devDependencies: { vitest: '*' },
  },
  'packages/money/package.json': { name: '@shop/money', type: 'module', exports: './src/round.ts' },
  [ROUND]: 'export function round(cents: number): number {\n  return Math.round(cents);\n}\n',
  'packages/cart/package.json': {
    name: '@shop/cart',
    type: 'module',
    dependencies: { '@shop/money': '*' },
  },
  [TOTAL_TEST]: `import { round } from '@shop/money';
import { expect, test } from 'vitest';

test('adds tax', () => {
  expect(round(107.6)).toBe(108);
});
`,
};

export const COMMAND = ['node', '../check.cjs'];

/**
 * Modules whose test is a quick script. It reads the module's `value.txt`, reports that to the
 * checkpoint, and fails if it holds "bad".
 */
export async function scripted(
  names: string[] = ['a'],
  config: object = {},
): Promise<{ repo: Repo; checkpoint: Checkpoint }> {
  const checkpoint = await Checkpoint.open();
  const files: Files = {
    'affected.config.json': {
      modules: Object.fromEntries(names.map((name) => [name, { command: COMMAND }])),
      ...config,
    },
    'check.cjs': `${checkpoint.client}
const value = require('node:fs').readFileSync('value.txt', 'utf8');
visit(require('node:path').basename(process.cwd()), value, process.env).then(() => {
  console.log('the value is ' + value);
  process.exitCode = value.includes('bad') ? 1 : 0;
});
`,
    ...Object.fromEntries(names.map((name) => [`${name}/value.txt`, 'good'])),
  };
  return { repo: Repo.create(files, null), checkpoint };
}

/** Writes a scripted module's value as Claude's edit tool would. */
export function setValue(repo: Repo, name: string, value: string, args?: string[]) {
  repo.write({ [`${name}/value.txt`]: value });
  return repo.edited(`${name}/value.txt`, args);
}
