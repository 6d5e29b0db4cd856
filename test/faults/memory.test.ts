import { join, relative } from 'node:path';
import { MemoryBudget, Pool, Resident } from '@affected/process';
import { expect, onTestFinished, test } from 'vitest';
import * as z from 'zod';
import { gone } from '../support/daemon.ts';
import { writeFiles } from '../support/npm-workspace.ts';
import { scratch } from '../support/repo.ts';
import { checkout } from '../support/tools.ts';

/** A runner that holds its memory in a worker, as Vitest and Jest do. */
const RUNNER = `process.on('disconnect', () => process.exit());
process.on('message', ({ id, argument }) => {
  const script = 'globalThis.held = Buffer.alloc(' + argument + 'e6, 1); console.log(); process.stdin.resume();';
  require('node:child_process').spawn(process.execPath, ['-e', script]).stdout
    .once('data', () => process.send({ id, type: 'result' }));
});`;

test('past the budget, idle runners go, the least recently used first, whichever adapter has them', async () => {
  const root = scratch();
  writeFiles(root, { 'runner.cjs': RUNNER });
  const script = relative(join(checkout, 'packages/process/src'), join(root, 'runner.cjs'));
  const node = { path: process.execPath, version: process.version };
  const context = { root, env: {}, node, concurrency: 1, epoch: '', kinds: [] };
  let limit = Infinity;
  const budget = new MemoryBudget(() => limit);
  type Runners = Pool<{ resident: Resident }>;
  const pools: [Runners, Runners] = [new Pool(budget), new Pool(budget)];
  onTestFinished(async () => void (await Promise.all(pools.map((pool) => pool.close()))));
  const use = (pool: Runners, key: string, work?: (resident: Resident) => Promise<unknown>) =>
    pool.use(
      { dir: key, key, setting: '' },
      () => ({ resident: new Resident(key, script, root, context) }),
      async ({ resident }) => (await work?.(resident), resident),
    );
  const grow = (resident: Resident) => resident.call('grow', 200, z.unknown());

  const [first, second, third] = [
    await use(pools[0], 'first', grow),
    await use(pools[1], 'second', grow),
    await use(pools[0], 'third', grow),
  ];
  limit = 590e6;
  await use(pools[0], 'first');
  await gone(second.group.child.pid!);
  expect([first.alive, third.alive]).toEqual([true, true]);

  limit = 0;
  await use(pools[0], 'third', async () => {
    await gone(first.group.child.pid!);
    expect(third.alive).toBe(true);
  });
  await gone(third.group.child.pid!);
  expect((await use(pools[1], 'second', grow)).alive).toBe(true);
});
