import { shardOf } from '@affected/core';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { scripted } from '../support/projects.ts';
import { scratch } from '../support/repo.ts';

test('shards are disjoint and complete, whatever else each machine has listed', async () => {
  const keys = fc.uniqueArray(fc.string({ unit: 'binary' }));
  await fc.assert(
    fc.property(keys, fc.integer({ min: 1, max: 20 }), (all, count) => {
      const shards = Array.from({ length: count }, (_, index) =>
        all.filter((key) => shardOf(key, count) === index + 1),
      );
      expect(shards.flat().sort()).toEqual([...all].sort());
    }),
    { seed: 7 },
  );
});

test('shards with different caches cover every task once', async () => {
  const names = [...'abcdefgh'];
  const { repo } = await scripted(names);
  const machine = () => ({ env: { CI: '1', AFFECTED_CACHE_DIR: scratch() } });
  const [warm, halfWarm, cold] = [machine(), machine(), machine()];
  await repo.teach(warm);
  await repo.run(
    ['a', 'b', 'c'].map((name) => `./${name}`),
    halfWarm,
  );

  const shards = await Promise.all(
    [warm, halfWarm, cold].map((options, index) =>
      repo.run(['--all', '--shard', `${index + 1}/3`], options),
    ),
  );
  const covered = shards.map(({ tasks }) => tasks.map(({ module }) => module));
  expect(covered.flat().sort()).toEqual(names);
  expect(covered.filter((part) => part.length > 0).length).toBeGreaterThan(1);
});
