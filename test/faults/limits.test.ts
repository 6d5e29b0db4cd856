import { appendFileSync, statSync, truncateSync } from 'node:fs';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { blocked, SILENT, told } from '../support/answers.ts';
import { daemonOf } from '../support/daemon.ts';
import { ROUND, scripted, setValue, SHOP } from '../support/projects.ts';
import { Repo, scratch } from '../support/repo.ts';

/** The file is sparse, so it takes no room. */
function inflate(repo: Repo, file: string, bytes: number, start = ''): void {
  repo.write({ [file]: start });
  truncateSync(repo.path(file), bytes);
}

test('a payload without end is refused, and Stop finds the edit all the same', async () => {
  const { repo } = await scripted();
  await repo.sessionStart();
  repo.write({ 'a/value.txt': 'bad' });
  const script = 'cat /dev/zero | "$0" "$1" hook';
  const answer = await execa('sh', ['-c', script, process.execPath, repo.bin], { cwd: repo.root });
  expect(told({ ...answer, stderr: '' }).user).toContain('larger than 64 MB');
  expect(await repo.stop()).toMatchObject(blocked('is bad'));
});

test('a huge data file is known by its stats, so a change to it still counts', async () => {
  const { repo, checkpoint } = await scripted();
  // Nothing could hash this within a test's time.
  inflate(repo, 'a/data.bin', 500e9);
  await repo.sessionStart();
  await repo.teach();
  expect((await repo.run(['--all'])).ran).toEqual([]);
  appendFileSync(repo.path('a/data.bin'), 'more');
  expect(await repo.stop()).toMatchObject(SILENT);
  expect(checkpoint.visits).toHaveLength(2);
});

test('a huge source file is neither read whole nor formatted, and other failures are still found', async () => {
  const repo = Repo.create({ ...SHOP, '.prettierrc': '{ "singleQuote": true }\n' });
  const huge = 'packages/money/src/huge.js';
  await repo.sessionStart();
  inflate(repo, huge, 1e9, 'export const  ugly=1\n');
  expect(await repo.edited(huge)).toMatchObject(SILENT);
  expect(statSync(repo.path(huge)).size).toBe(1e9);
  expect((await repo.affected(['run', '-t', 'format', huge])).stdout).toContain('larger than 2 MB');
  repo.replace(ROUND, 'round(cents)', 'floor(cents)');
  expect(await repo.stop()).toMatchObject(blocked('adds tax'));
  expect((await daemonOf(repo)).memoryBytes).toBeLessThan(300e6);
});

test('a huge config is refused by name', async () => {
  const { repo } = await scripted();
  inflate(repo, 'affected.config.json', 1e9, '{ "recipes": {} }');
  const refusal = 'affected.config.json is larger than 5 MB';
  expect(told(await setValue(repo, 'a', 'bad')).claude).toContain(refusal);
  expect((await repo.stop()).exitCode).toBe(0);
  for (const command of ['run', 'init', 'doctor']) {
    const { exitCode, stdout, stderr } = await repo.affected([command], {
      env: { HOME: scratch() },
    });
    expect(stdout + stderr, command).toContain(refusal);
    expect(exitCode, command).not.toBe(0);
  }
});
