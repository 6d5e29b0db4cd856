import { statSync, utimesSync } from 'node:fs';
import { expect, test } from 'vitest';
import { blocked, SILENT, told } from '../support/answers.ts';
import { daemonOf, gone, isRunning } from '../support/daemon.ts';
import { ROUND, scripted, setValue, SHOP, TOTAL_TEST } from '../support/projects.ts';
import { Repo } from '../support/repo.ts';

const NO_WAIT = ['--wait', '0'];

test('D1: a write of the same size and time, and a file in a new folder, are both seen', async () => {
  const { repo } = await scripted();
  await repo.teach();
  const file = repo.path('a/value.txt');
  for (const value of ['bad!', 'fine', 'bad?']) {
    repo.write({ 'a/value.txt': value });
    utimesSync(file, 1, 1);
    expect(statSync(file)).toMatchObject({ size: 4, mtimeMs: 1000 });
    expect((await repo.run()).status).toBe(value === 'fine' ? 'passed' : 'failed');
  }
  repo.write({ 'a/value.txt': 'good' });
  expect((await repo.plan(['--all'])).ran).toEqual([]);
  repo.write({ 'a/new/folder/file.txt': '' });
  expect((await repo.plan(['--all'])).ran).toEqual(['a']);
});

test('--no-daemon gives the same verdicts and answers', async () => {
  const play = async (flags: string[]): Promise<unknown[]> => {
    const repo = Repo.create(SHOP);
    const seen: unknown[] = [];
    const run = async (...args: string[]): Promise<void> => {
      const { exitCode, tasks } = await repo.run([...args, ...flags]);
      seen.push(
        exitCode,
        tasks.map((task) => ({ ...task, durationMs: undefined })),
      );
    };
    await run('--all');
    repo.replace(ROUND, 'Math.round(', 'Math.floor(');
    const { exitCode, stderr } = await repo.edited(ROUND, ['--wait', '100', ...flags]);
    expect(stderr).toContain(TOTAL_TEST);
    seen.push(exitCode, stderr);
    await run();
    repo.git('checkout', '.');
    await run(ROUND);
    expect((await daemonOf(repo)).running).toBe(flags.length === 0);
    return seen;
  };
  expect(await play(['--no-daemon'])).toEqual(await play([]));
});

test('a burst of edits becomes one run', async () => {
  const { repo, checkpoint } = await scripted(['a', 'b'], { concurrency: 1 });
  await setValue(repo, 'a', 'hold', NO_WAIT);
  const first = await checkpoint.held();
  for (const value of ['one', 'two', 'three']) {
    expect(told(await setValue(repo, 'b', value, NO_WAIT)).claude).toContain('unfinished');
  }
  first.release();
  expect(await repo.stop()).toMatchObject(SILENT);
  expect(checkpoint.visits.map(({ value }) => value)).toEqual(['hold', 'three']);
});

test('only the task whose inputs changed is cancelled', async () => {
  const { repo, checkpoint } = await scripted(['a', 'b'], { concurrency: 2 });
  await setValue(repo, 'a', 'hold', NO_WAIT);
  const a = await checkpoint.held();
  await setValue(repo, 'b', 'hold', NO_WAIT);
  const b = await checkpoint.held();
  expect(await setValue(repo, 'b', 'bad')).toMatchObject(blocked('the value is bad'));
  await gone(b.pid);
  expect(isRunning(a.pid)).toBe(true);
  a.release();
  expect(await repo.stop()).toMatchObject(blocked('1 test fails'));
  expect(checkpoint.valuesOf('a')).toEqual(['hold']);
});

test('D6: one limit on concurrency spans overlapping commands', async () => {
  const names = ['a', 'b', 'c', 'd'];
  const { repo, checkpoint } = await scripted(names, { concurrency: 2 });
  repo.write(Object.fromEntries(names.map((name) => [`${name}/value.txt`, 'hold'])));
  const runs = Promise.all([repo.run(['a', 'b', 'c']), repo.run(['d'])]);
  const running = [await checkpoint.held(), await checkpoint.held()];
  for (let waiting = 2; waiting > 0; waiting -= 1) {
    expect((await daemonOf(repo)).runnerPids).toHaveLength(2);
    const ended = running.shift();
    ended?.release();
    running.push(await checkpoint.held());
  }
  for (const visit of running) visit.release();
  expect((await runs).map(({ status }) => status)).toEqual(['passed', 'passed']);
  expect(checkpoint.peak).toBe(2);
});

test('a task whose module is edited during each run is not verified', async () => {
  const { repo, checkpoint } = await scripted();
  repo.write({ 'a/value.txt': 'hold' });
  const run = repo.run();
  for (const file of ['one', 'two', 'three']) {
    const visit = await checkpoint.held();
    repo.write({ [`a/${file}.txt`]: '' });
    visit.release();
  }
  expect(await run).toMatchObject({
    exitCode: 3,
    tasks: [{ reason: expect.stringContaining('kept changing') }],
  });
});
