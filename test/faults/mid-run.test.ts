import { expect, test } from 'vitest';
import { blocked, SILENT, told } from '../support/answers.ts';
import { scripted, setValue } from '../support/projects.ts';
import type { Repo } from '../support/repo.ts';

function branch(repo: Repo, name: string, files: Record<string, string>): void {
  repo.git('switch', '--create', name, 'main');
  repo.write(files);
  repo.commit();
}

test('after a branch switch mid-run, the verdict is that of the new branch, and Claude is not blamed', async () => {
  const { repo, checkpoint } = await scripted();
  branch(repo, 'broken', { 'a/value.txt': 'bad' });
  branch(repo, 'slow', { 'a/value.txt': 'good, hold' });
  await repo.sessionStart();
  const run = repo.run(['--all']);
  const visit = await checkpoint.held();
  repo.git('switch', 'broken');
  visit.release();
  expect(await run).toMatchObject({ status: 'failed', failed: ['a'] });
  told(await repo.stop());
  await repo.expectUnharmed();
});

test("a rebase mid-run ends the pass that it overtook, and what it brings in is not Claude's", async () => {
  const { repo, checkpoint } = await scripted(['a', 'b']);
  branch(repo, 'upstream', { 'a/new.txt': '', 'b/value.txt': 'bad' });
  repo.git('switch', '--create', 'topic', 'main');
  await repo.sessionStart();
  repo.write({ 'a/value.txt': 'hold' });
  repo.commit();
  const stop = repo.stop();
  await checkpoint.held();
  repo.git('rebase', 'upstream');
  checkpoint.releaseAll();
  told(await stop);
  expect(checkpoint.valuesOf('a')).toHaveLength(2);
  expect((await repo.run(['--all'])).failed).toEqual(['b']);
  told(await repo.stop({ prompt_id: 'second' }));
  await repo.expectUnharmed();
});

test('a rebase that stops at a conflict mid-run gives no pass, and can go on', async () => {
  const { repo, checkpoint } = await scripted();
  branch(repo, 'upstream', { 'a/value.txt': 'bad' });
  repo.git('switch', '--create', 'topic', 'main');
  await repo.sessionStart();
  repo.write({ 'a/value.txt': 'hold' });
  repo.commit();
  const run = repo.run();
  await checkpoint.held();
  expect(() => repo.git('rebase', 'upstream')).toThrow('CONFLICT');
  const conflict = repo.read('a/value.txt');
  checkpoint.releaseAll();
  expect((await run).failed).toEqual(['a']);
  expect(await repo.stop()).toMatchObject(blocked('a/value.txt'));
  expect(repo.read('a/value.txt')).toBe(conflict);

  expect(await setValue(repo, 'a', 'resolved')).toMatchObject(SILENT);
  repo.git('add', '--all');
  repo.git('-c', 'core.editor=true', 'rebase', '--continue');
  expect(await repo.stop({ stop_hook_active: true })).toMatchObject(SILENT);
  await repo.expectUnharmed();
});

test('a dependency install mid-run is not covered by that run', async () => {
  const { repo, checkpoint } = await scripted();
  const hook = setValue(repo, 'a', 'hold');
  await checkpoint.held();
  repo.write({ 'node_modules/.package-lock.json': '{}' });
  checkpoint.releaseAll();
  expect(await hook).toMatchObject(SILENT);
  expect(checkpoint.valuesOf('a')).toHaveLength(2);
  await repo.expectUnharmed();
});
