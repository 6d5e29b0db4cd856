import { readdirSync, readFileSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { BoundedMap, Store } from '@affected/cache';
import { clearLeftovers } from '@affected/daemon/leftovers';
import { expect, test } from 'vitest';
import * as z from 'zod';
import { blocked, SILENT } from '../support/answers.ts';
import { writeFiles } from '../support/npm-workspace.ts';
import { ROUND, scripted, SHOP, TOTAL_TEST } from '../support/projects.ts';
import { Repo, scratch } from '../support/repo.ts';

const DAY_SECONDS = 24 * 3600;

const DAMAGES: Record<string, (bytes: Buffer) => Buffer | string> = {
  truncated: (bytes) => bytes.subarray(0, bytes.length >> 1),
  garbage: (bytes) => bytes.reverse(),
  'of another shape': () => '{"passes":[{}],"length":1}',
};

function pathsIn(dir: string): string[] {
  return readdirSync(dir, { recursive: true, encoding: 'utf8' }).map((name) => join(dir, name));
}

function age(paths: string[], days: number): void {
  const time = Date.now() / 1000 - days * DAY_SECONDS;
  for (const path of paths) utimesSync(path, time, time);
}

test('a truncated or garbage cache is a miss, in a terminal and in the middle of a session', async () => {
  const repo = Repo.create(SHOP);
  const inProcess = ['--all', '--no-daemon'];
  const damage = (how: (bytes: Buffer) => Buffer | string): void => {
    for (const path of pathsIn(repo.path('.git/affected')))
      if (statSync(path).isFile()) writeFileSync(path, how(readFileSync(path)));
  };
  await repo.run(inProcess);
  for (const [name, how] of Object.entries(DAMAGES)) {
    damage(how);
    expect(await repo.run(inProcess), name).toMatchObject({ status: 'passed', ran: [TOTAL_TEST] });
  }
  expect(await repo.run(inProcess)).toMatchObject({ status: 'passed', ran: [] });

  await repo.sessionStart();
  repo.replace(ROUND, 'round(cents)', 'floor(cents)');
  damage(DAMAGES.garbage!);
  expect(await repo.stop()).toMatchObject(blocked('adds tax'));
  repo.replace(ROUND, 'floor(cents)', 'round(cents)');
  damage(DAMAGES.truncated!);
  expect(await repo.stop({ stop_hook_active: true })).toMatchObject(SILENT);
  await repo.expectUnharmed();
});

test('where nothing can be stored, each verdict is still right', async () => {
  const { repo } = await scripted();
  repo.env = { AFFECTED_CACHE_DIR: repo.path('check.cjs/cache') };
  expect((await repo.run(['--all'])).status).toBe('passed');
  repo.write({ 'a/value.txt': 'bad' });
  expect((await repo.run()).failed).toEqual(['a']);
});

test("past its limit, the cache drops the records and the tools' folders that were used longest ago", () => {
  const store = new Store(join(scratch(), 'records'));
  const filler = 'x'.repeat(100_000);
  const shelves = ['footprints', 'logs', 'snapshots', 'sessions', 'texts'];
  for (const [days, shelf] of shelves.entries()) {
    store.write(shelf, 'key', filler);
    age([store.pathOf(shelf, 'key')], days + 1);
  }
  const mypy = join(store.toolsDir, 'mypy');
  for (const [name, days] of Object.entries({ old: 9, recent: 1 })) {
    writeFiles(join(mypy, name), { 'deep/a': filler, b: filler });
    age([join(mypy, name), ...pathsIn(join(mypy, name))], 10);
    age([join(mypy, name, 'deep/a')], days);
  }
  store.tidy(800_000);
  expect(readdirSync(mypy)).toEqual(['recent']);
  expect(pathsIn(mypy)).toHaveLength(4);
  expect(shelves.filter((shelf) => store.read(shelf, 'key', z.string()))).toEqual(
    shelves.slice(0, 3),
  );

  // Much writing brings the next look forward. What a tool or a session may be using stays.
  writeFiles(join(mypy, 'busy'), { a: filler.repeat(9) });
  store.write('logs', 'other', filler);
  store.tidy(800_000);
  expect(readdirSync(mypy)).toEqual(['busy']);
  expect(store.read('logs', 'other', z.string())).toBe(filler);
});

test('what is held in memory is bounded by its size', () => {
  const held = new BoundedMap<string>(5, (text) => text.length);
  for (const key of ['a', 'b']) held.set(key, 'xx');
  held.get('a');
  held.set('c', 'xx');
  expect(held.entries().map(([key]) => key)).toEqual(['a', 'c']);
  held.set('d', 'too long');
  expect(held.entries()).toEqual([['d', 'too long']]);
});

test('the notes of sessions go after a month, and a pause stays', () => {
  const dir = scratch();
  writeFiles(dir, { 'old.session': '', 'old.paused': '' });
  age(pathsIn(dir), 31);
  writeFiles(dir, { 'new.session': '' });
  clearLeftovers(dir);
  expect(readdirSync(dir).sort()).toEqual(['new.session', 'old.paused']);
});
