import { expect, test } from 'vitest';
import { nodesOnCycles } from '../../adapters/npm/src/builds/cycles.ts';
import { range } from '../bench/layered-graph.ts';
import { doubles, inFolder, manifest, MATH, member, testFile, workspace } from '../npm/fixtures.ts';
import { seededRandom } from '../recall/seeded-random.ts';
import type { Files } from '../support/npm-workspace.ts';
import { Repo } from '../support/repo.ts';

const EMPTY = { 'own.test.ts': testFile('', '') };

/** Each reaches `lib` in one way alone. */
const USERS: Record<string, [Files, fields?: object]> = {
  alias: [EMPTY, { dependencies: { other: 'workspace:lib@^1' } }],
  catalog: [EMPTY, { dependencies: { lib: 'catalog:' } }],
  cycle: [EMPTY, { dependencies: { lib: 'workspace:*' } }],
  folder: [EMPTY, { dependencies: { other: 'link:../lib' } }],
  paths: [
    {
      'tsconfig.json': { compilerOptions: { paths: { '~math': ['../lib/index.ts'] } } },
      'own.test.ts': doubles('~math'),
    },
  ],
  references: [
    {
      'tsconfig.json': { files: [], references: [{ path: './tsconfig.app.json' }] },
      'tsconfig.app.json': {
        include: ['*.ts'],
        compilerOptions: { paths: { '~/*': ['../lib/*'] } },
      },
      'own.test.ts': doubles('~/index'),
    },
  ],
  svelte: [{ ...EMPTY, 'A.svelte': '<script>import { double } from "lib";</script>' }],
  vue: [{ ...EMPTY, 'A.vue': "<script setup>\nimport { double } from 'lib'\n</script>" }],
};

test('with no footprints, a change reaches a package however that refers to it, and no other', async () => {
  const users = Object.entries(USERS).map(([name, [files, fields]]) => member(name, files, fields));
  const repo = Repo.create(
    workspace({
      'pnpm-workspace.yaml':
        "packages:\n  - packages/**\n  - '!**/left-out'\ncatalog:\n  lib: workspace:*\n",
      ...member('lib', { 'index.ts': MATH }, { dependencies: { cycle: 'workspace:*' } }),
      ...member('unrelated', EMPTY),
      ...inFolder('packages/unrelated/left-out', {
        'package.json': manifest('left-out', { dependencies: { lib: '*' } }),
        ...EMPTY,
      }),
      ...(Object.assign({}, ...users) as Files),
    }),
  );
  const reached = async (file: string): Promise<string[]> =>
    (await repo.plan([file])).tasks.map(({ module }) => module).sort();
  expect(await reached('packages/lib/index.ts')).toEqual(Object.keys(USERS));
  // An import that could not be placed would reach its package from here too.
  expect(await reached('packages/unrelated/package.json')).toEqual(['unrelated', 'unrelated']);
});

test('the nodes on cycles are those that reach themselves through another', () => {
  const random = seededRandom(1);
  for (let round = 0; round < 200; round += 1) {
    const edges = range(8).map(() => range(random(3)).map(() => random(8)));
    const next = (node: number): number[] => (edges[node] ?? []).filter((other) => other !== node);
    const returns = (node: number): boolean => {
      const reached = new Set(next(node));
      for (const one of reached) for (const other of next(one)) reached.add(other);
      return reached.has(node);
    };
    expect(nodesOnCycles(range(8), next)).toEqual(new Set(range(8).filter(returns)));
  }
});

test('a broken package.json or turbo.json is named with its line', async () => {
  const repo = Repo.create(workspace(member('lib', EMPTY)));
  const broken = '{\n  "name": "lib"\n  "type": "module"\n}\n';
  repo.write({ 'turbo.json': broken });
  expect((await repo.run()).tasks).toContainEqual(
    expect.objectContaining({
      status: 'unverified',
      reason: 'turbo.json:3 is not valid JSON: comma expected',
    }),
  );
  repo.remove('turbo.json');
  repo.write({ 'packages/lib/package.json': broken });
  const { status, tasks } = await repo.run();
  expect(status).toBe('failed');
  expect(tasks.flatMap(({ failures }) => failures.map(({ message }) => message))).toContain(
    'packages/lib/package.json:3 is not valid JSON: comma expected',
  );
});
