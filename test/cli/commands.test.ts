import { expect, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { scripted } from '../support/projects.ts';
import { Repo, scratch } from '../support/repo.ts';

test('run is the default command, and its exit code is the verdict', async () => {
  const { repo } = await scripted(['a', 'b']);
  expect(await repo.affected([])).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining('No test is affected'),
  });
  repo.write({ 'a/value.txt': 'fine', 'b/value.txt': 'bad' });
  expect(await repo.affected(['a'])).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining('1 task: 1 passed'),
  });
  expect(await repo.affected([])).toMatchObject({
    exitCode: 1,
    stdout: expect.stringMatching(/the value is bad.*2 tasks: 1 failed, 1 cached/s),
    stderr: '',
  });
  expect((await repo.run(['a', '--no-cache'])).ran).toEqual(['a']);
  expect((await repo.run(['-t', 'test'])).failed).toEqual(['b']);
  expect((await repo.run(['-t', 'typecheck'])).tasks).toEqual([]);
});

test('--json prints the fields that scripts rely on', async () => {
  const { repo } = await scripted();
  repo.write({ 'a/value.txt': 'bad' });
  expect(JSON.parse((await repo.affected(['--json'])).stdout)).toEqual({
    status: 'failed',
    changed: ['a/value.txt'],
    notes: [],
    savedMs: 0,
    unreached: [],
    tasks: [
      {
        kind: 'test',
        module: 'a',
        status: 'failed',
        cached: false,
        reason: 'affected by a/value.txt, and has no earlier run',
        failures: [{ name: 'node ../check.cjs', message: 'exited with code 1\nthe value is bad' }],
        durationMs: expect.any(Number),
      },
    ],
  });
});

test('plan shows the selection with its reasons, and runs nothing', async () => {
  const { repo, checkpoint } = await scripted(['a', 'b']);
  repo.write({ 'a/value.txt': 'bad' });
  expect(await repo.affected(['plan'])).toMatchObject({
    exitCode: 0,
    stdout: expect.stringMatching(/^to run +a {2}\(affected by a\/value.txt/),
  });
  expect(await repo.plan(['--all'])).toMatchObject({
    exitCode: 0,
    status: 'pending',
    ran: ['a', 'b'],
  });
  expect(checkpoint.visits).toEqual([]);
});

test('log has what the summary left out, until a check passes', async () => {
  const { repo } = await scripted();
  const log = async (...args: string[]): Promise<string> =>
    (await repo.affected(['log', ...args])).stdout;
  expect(await log()).toContain('Nothing failed');
  await repo.teach();
  repo.write({ 'a/value.txt': `the start\n${'bad\n'.repeat(100)}` });
  expect((await repo.edited('a/value.txt', ['--wait', '100', '--no-daemon'])).stderr).not.toContain(
    'the start',
  );
  expect(await log()).toContain('the start');
  expect(JSON.parse(await log('--json')).tasks).toMatchObject([
    { module: 'a', output: expect.stringContaining('the start') },
  ]);
  repo.write({ 'a/value.txt': 'fine' });
  await repo.run();
  expect(await log()).toContain('Nothing failed');
});

test("the default is this branch's commits and uncommitted work; --base moves the start", async () => {
  const { repo } = await scripted(['a', 'b', 'c', 'd']);
  repo.git('switch', '--create', 'topic');
  for (const name of ['a', 'b']) {
    repo.write({ [`${name}/value.txt`]: 'new' });
    repo.commit();
  }
  repo.write({ 'c/untracked é.txt': '' });
  expect((await repo.plan()).ran).toEqual(['a', 'b', 'c']);
  expect((await repo.plan(['--base', 'HEAD~1'])).ran).toEqual(['b', 'c']);
  repo.git('branch', '--delete', '--force', 'main');
  expect(await repo.plan()).toMatchObject({
    ran: ['a', 'b', 'c', 'd'],
    notes: [expect.stringContaining('no base commit')],
  });
});

test('a tracked or named path counts even in a folder that is never scanned', async () => {
  const { repo } = await scripted(['a', 'b']);
  repo.write({ 'a/fixture/node_modules/x.js': '' });
  repo.write({ 'a/.gitignore': '!node_modules\n', 'b/.gitignore': '!node_modules\n' });
  repo.commit();
  repo.write({ 'a/fixture/node_modules/x.js': 'new', 'b/node_modules/installed.js': '' });
  expect((await repo.plan(['--base', 'HEAD'])).ran).toEqual(['a']);
  expect((await repo.plan(['b/node_modules'])).ran).toEqual(['b']);
});

test('a committed break fails each time it is asked about', async () => {
  const { repo } = await scripted();
  await repo.teach();
  repo.write({ 'a/value.txt': 'bad' });
  repo.commit();
  expect([(await repo.run()).exitCode, (await repo.run()).exitCode]).toEqual([1, 1]);
});

test('in a subfolder, paths are taken from there, else from the root', async () => {
  const { repo } = await scripted(['a', 'b']);
  const options = { cwd: repo.path('a') };
  expect((await repo.plan(['value.txt'], options)).changed).toEqual(['a/value.txt']);
  expect((await repo.plan(['b/value.txt'], options)).changed).toEqual(['b/value.txt']);
  expect((await repo.plan(['.'], options)).ran).toEqual(['a']);
  expect(await repo.plan(['gone.txt'], options)).toMatchObject({
    ran: ['a'],
    notes: [expect.stringContaining('counts as deleted')],
  });
  expect((await repo.plan(['b/old/gone.txt'], options)).ran).toEqual(['b']);
  repo.write({ 'b/value.txt': 'bad' });
  expect((await repo.run([], options)).failed).toEqual(['b']);
});

test('bad usage exits with 3 and one clear line', async () => {
  const { repo } = await scripted();
  const cases: [string[], string][] = [
    [['--bogus'], "unknown option '--bogus'"],
    [['--base', 'nowhere'], 'git knows no commit "nowhere"'],
    [['--base', 'main', '--all'], 'cannot be used with'],
    [['-t', 'tset'], 'no tasks of the kind "tset"'],
    [['../elsewhere.txt'], 'is outside'],
    [['daemon', 'restart'], 'start, stop, status'],
    [['hook', '--wait', 'soon'], 'number of seconds'],
  ];
  for (const [args, problem] of cases) {
    const { exitCode, stdout, stderr } = await repo.affected(args);
    expect({ exitCode, stdout, lines: stderr.split('\n') }).toEqual({
      exitCode: 3,
      stdout: '',
      lines: [expect.stringContaining(problem)],
    });
  }
  expect(await repo.run(['--base', 'nowhere'])).toMatchObject({
    exitCode: 3,
    status: 'unverified',
  });
  expect(await new Repo(scratch()).affected([])).toMatchObject({
    exitCode: 3,
    stderr: expect.stringContaining('not in a git repository'),
  });
});

test('--help and --version work outside any project', async () => {
  const nowhere = new Repo(scratch());
  expect(await nowhere.affected(['--version'])).toMatchObject({
    exitCode: 0,
    stdout: manifest.version,
  });
  expect((await nowhere.affected(['--help'])).stdout).toContain('Exit codes');
  for (const command of ['run', 'plan', 'watch', 'why', 'graph', 'log', 'init', 'hook', 'daemon']) {
    expect(await nowhere.affected([command, '--help'])).toMatchObject({
      exitCode: 0,
      stdout: expect.stringContaining(`Usage: affected ${command}`),
    });
  }
});
