import {
  cpSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { execaSync } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { blocked, SILENT } from '../support/answers.ts';
import { daemonOf, gone, isRunning } from '../support/daemon.ts';
import { scripted, setValue, SHOP } from '../support/projects.ts';
import { Repo, scratch } from '../support/repo.ts';
import { checkout } from '../support/tools.ts';

function descendantsOf(pid: number): number[] {
  const rows = execaSync('ps', ['-A', '-o', 'pid=,ppid='], { lines: true }).stdout.map((row) =>
    row.trim().split(/\s+/).map(Number),
  );
  const found = new Set([pid]);
  for (const member of found)
    for (const [child, parent] of rows) if (child && parent === member) found.add(child);
  return [...found];
}

test('only its owner can reach the daemon', async () => {
  const { repo } = await scripted();
  await repo.sessionStart();
  const { socket } = await daemonOf(repo);
  for (const path of [socket, dirname(socket)]) {
    const { mode, uid } = statSync(path);
    expect({ others: mode & 0o077, uid }).toEqual({ others: 0, uid: process.getuid?.() });
  }
});

test('D3: clients that start at once share one daemon and one run, whatever the length of their paths', async () => {
  const { repo: template, checkpoint } = await scripted();
  const long = join(scratch(), 'x'.repeat(150));
  const repo = new Repo(join(long, 'repo'));
  cpSync(template.root, repo.root, { recursive: true });
  const options = { env: { TMPDIR: long } };
  const verdicts = await Promise.all([1, 2, 3, 4].map(() => repo.run(['--all'], options)));
  expect(verdicts.map(({ status }) => status)).toEqual(Array(4).fill('passed'));
  expect(checkpoint.visits).toHaveLength(1);
  const daemons = (): string[] =>
    execaSync('ps', ['-A', '-ww', '-o', 'args='], { lines: true }).stdout.filter((line) =>
      line.endsWith(`daemon.cjs ${repo.root}`),
    );
  await expect.poll(daemons, { timeout: 60_000 }).toHaveLength(1);
});

test('D3: where it cannot listen, the work is done in process, and the next call tries again', async () => {
  const { repo } = await scripted();
  const { socket } = await daemonOf(repo);
  mkdirSync(socket);
  onTestFinished(() => rmSync(socket, { recursive: true, force: true }));
  expect(await setValue(repo, 'a', 'bad')).toMatchObject(blocked('bad'));
  expect(await repo.affected(['daemon', 'start'])).toMatchObject({
    exitCode: 3,
    stderr: expect.stringContaining('cannot listen'),
  });

  rmSync(socket, { recursive: true });
  expect(await setValue(repo, 'a', 'good')).toMatchObject(SILENT);
  expect((await daemonOf(repo)).running).toBe(true);
  await repo.affected(['daemon', 'stop']);
});

test('D3: a daemon that was killed is replaced', async () => {
  const { repo } = await scripted();
  await repo.sessionStart();
  const { pid } = await daemonOf(repo);
  process.kill(pid, 'SIGKILL');
  await gone(pid);
  expect(await setValue(repo, 'a', 'bad')).toMatchObject(blocked('bad'));
  expect((await daemonOf(repo)).running).toBe(true);
});

test("D4: a run gets its own request's variables and none of an earlier one's", async () => {
  const { repo, checkpoint } = await scripted();
  const PATH = `${scratch()}:${process.env.PATH}`;
  await repo.run(['--all'], { env: { FIRST: '1', BOTH: 'first' } });
  await repo.run(['--all'], { env: { BOTH: 'second', PATH } });
  const [first, second] = checkpoint.visits.map(({ env }) => env);
  expect(first).toMatchObject({ FIRST: '1', BOTH: 'first' });
  expect(second).toMatchObject({ BOTH: 'second', PATH: expect.stringContaining(PATH) });
  expect(second).not.toHaveProperty('FIRST');
});

test("D5: a cold hook's pipes end while the daemon and its run go on", async () => {
  const { repo, checkpoint } = await scripted();
  repo.write({ 'a/value.txt': 'hold' });
  const input = JSON.stringify({ tool_input: { file_path: 'a/value.txt' } });
  // `cat` ends only when the last copy of the pipe is closed.
  const script = '"$0" "$1" hook --wait 0 2>&1 3>&1 | cat';
  const { stdout } = execaSync('sh', ['-c', script, process.execPath, repo.bin], {
    cwd: repo.root,
    input,
    timeout: 60_000,
  });
  expect(stdout).toContain('unfinished');
  expect(isRunning((await checkpoint.held()).pid)).toBe(true);
});

test('a hook that is killed with all its descendants leaves the daemon and its run', async () => {
  const { repo, checkpoint } = await scripted();
  const hook = setValue(repo, 'a', 'hold bad');
  const visit = await checkpoint.held();
  for (const pid of descendantsOf(hook.pid!)) process.kill(pid, 'SIGKILL');
  expect((await hook).signal).toBe('SIGKILL');
  expect(await daemonOf(repo)).toMatchObject({ running: true, busy: true });
  visit.release();
  expect(await repo.edited('a/value.txt')).toMatchObject(blocked('hold bad'));
  expect(checkpoint.visits).toHaveLength(1);
});

test('a new version takes the place of the running daemon', async () => {
  const { repo } = await scripted();
  await repo.sessionStart();
  const old = await daemonOf(repo);
  const copy = scratch();
  cpSync(join(checkout, 'package.json'), join(copy, 'package.json'));
  symlinkSync(join(checkout, 'node_modules'), join(copy, 'node_modules'));
  cpSync(dirname(repo.bin), copy, { recursive: true });
  for (const name of readdirSync(copy).filter((file) => /\.c?js$/.test(file))) {
    const script = join(copy, name);
    writeFileSync(script, readFileSync(script, 'utf8').replaceAll(old.build, 'newer'));
  }
  repo.bin = join(copy, 'affected.cjs');
  expect(await setValue(repo, 'a', 'bad')).toMatchObject(blocked('bad'));
  expect((await daemonOf(repo)).build).toBe('newer');
  await gone(old.pid);
  await repo.affected(['daemon', 'stop']);
});

test.each([[[]], [['--no-daemon']]])(
  'D6: interrupting `run %s` ends the task and its children',
  async (flags) => {
    // The shell stays, so the script is a grandchild.
    const command = ['sh', '-c', 'node ../check.cjs; exit'];
    const { repo, checkpoint } = await scripted(['a'], { modules: { a: { command } } });
    repo.write({ 'a/value.txt': 'hold' });
    const run = repo.affected(['run', ...flags]);
    const visit = await checkpoint.held();
    run.kill('SIGINT');
    expect((await run).exitCode).not.toBe(0);
    await gone(visit.pid);
    expect((await repo.plan()).ran).toEqual(['a']);
  },
);

test('D6: `daemon stop` ends the warm runners', async () => {
  const repo = Repo.create(SHOP);
  await repo.teach();
  const { pid, runnerPids } = await daemonOf(repo);
  expect(runnerPids).not.toEqual([]);
  const all = descendantsOf(pid);
  expect((await repo.affected(['daemon', 'stop'])).stdout).toBe('The daemon is not running.');
  await Promise.all(all.map(gone));
});

test('D6: the daemon exits when idle', async () => {
  const { repo } = await scripted();
  await repo.sessionStart();
  const { pid } = JSON.parse(
    (await repo.affected(['daemon', 'start', '--idle', '1', '--json'])).stdout,
  );
  await gone(pid);
  expect((await daemonOf(repo)).running).toBe(false);
});

test('CI starts no daemon', async () => {
  const { repo } = await scripted();
  await repo.teach({ env: { CI: 'true' } });
  expect((await daemonOf(repo)).running).toBe(false);
});
