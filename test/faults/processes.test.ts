import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { blocked, SILENT, told } from '../support/answers.ts';
import { daemonOf, gone } from '../support/daemon.ts';
import { COMMAND, scripted, setValue } from '../support/projects.ts';

const running = (script: string, config = {}) =>
  scripted(['a'], { modules: { a: { command: ['node', '-e', script] } }, ...config });

test('a daemon that is killed mid-run leaves no child, and the hook still hears the failure', async () => {
  const { repo, checkpoint } = await scripted();
  await repo.sessionStart();
  const { pid } = await daemonOf(repo);
  const hook = setValue(repo, 'a', 'bad, hold');
  const orphan = await checkpoint.held();
  process.kill(pid, 'SIGKILL');
  await gone(orphan.pid);
  (await checkpoint.held()).release();
  expect(await hook).toMatchObject(blocked('is bad'));
  await repo.expectUnharmed();
});

test('a command that is killed mid-run, under a shell or not, gives no pass and no block', async () => {
  const modules = {
    a: { command: COMMAND },
    b: { command: ['sh', '-c', `${COMMAND.join(' ')}; exit`] },
  };
  const { repo, checkpoint } = await scripted(['a', 'b'], { modules });
  for (const name of Object.keys(modules)) {
    const hook = setValue(repo, name, 'hold');
    process.kill((await checkpoint.held()).pid, 'SIGKILL');
    expect(told(await hook).claude, name).toContain('not verified');
    expect(await setValue(repo, name, 'mended')).toMatchObject(SILENT);
  }
  await repo.expectUnharmed();
});

test('twenty hooks at once on a cold start share one run, and one of them tells', async () => {
  const { repo, checkpoint } = await scripted();
  repo.write({ 'a/value.txt': 'bad' });
  const hooks = await Promise.all(Array.from({ length: 20 }, () => repo.edited('a/value.txt')));
  expect(hooks.map(({ exitCode }) => exitCode).filter((code) => code !== 0)).toEqual([2]);
  expect(checkpoint.valuesOf('a')).toEqual(['bad']);
  await repo.expectUnharmed();
});

test('a test that prints 1 GB gets a short summary from a daemon that stays small', async () => {
  const { repo } = await running(`const line = Buffer.alloc(1 << 20, 'noise\\n');
    for (let left = 1024; left > 0; left--) fs.writeFileSync(1, line);
    console.log('\\nError: the cause'); process.exitCode = 1;`);
  const { exitCode, stderr } = await setValue(repo, 'a', 'changed');
  expect(exitCode).toBe(2);
  expect(stderr).toContain('Error: the cause');
  expect(stderr.length).toBeLessThanOrEqual(2000);
  expect((await daemonOf(repo)).memoryBytes).toBeLessThan(300e6);
  await repo.expectUnharmed();
});

test('a test that never ends is stopped with its children, though they ignore SIGTERM', async () => {
  const stubborn = `process.on('SIGTERM', () => {}); setInterval(() => {}, 1000);`;
  const { repo } = await running(
    `const child = child_process.spawn(process.execPath, ['-e', ${JSON.stringify(stubborn)}]);
    fs.writeFileSync('../.git/child', String(child.pid)); ${stubborn}`,
    { timeoutSeconds: 3 },
  );
  expect(told(await setValue(repo, 'a', 'changed')).claude).toContain('time limit of 3 s');
  await gone(Number(repo.read('.git/child')));
  await repo.expectUnharmed();
});

test('a frozen daemon is replaced by the next hook, and ended by `daemon stop`', async () => {
  const { repo } = await scripted();
  const freeze = async (): Promise<number> => {
    const { pid } = await daemonOf(repo);
    process.kill(pid, 'SIGSTOP');
    return pid;
  };
  await repo.sessionStart();
  const first = await freeze();
  expect((await setValue(repo, 'a', 'bad')).exitCode).toBe(2);
  await gone(first);
  const second = await freeze();
  expect((await repo.affected(['daemon', 'stop'])).exitCode).toBe(0);
  await gone(second);
  await repo.expectUnharmed();
});

test('when the root is deleted mid-run, no hook blocks, all ends, and nothing brings it back', async () => {
  const { repo, checkpoint } = await scripted();
  await repo.sessionStart();
  const { pid } = await daemonOf(repo);
  const hook = setValue(repo, 'a', 'hold');
  const visit = await checkpoint.held();
  repo.remove('.');
  expect((await hook).exitCode).toBe(0);
  await Promise.all([pid, visit.pid].map(gone));
  expect(existsSync(repo.root)).toBe(false);
  expect(await repo.hook({ hook_event_name: 'Stop' }, [], { cwd: '/' })).toMatchObject(SILENT);
});
