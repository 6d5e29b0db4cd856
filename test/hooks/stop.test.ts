import { utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { blocked, SILENT, told } from '../support/answers.ts';
import { scripted, setValue, SHOP, TOTAL_TEST } from '../support/projects.ts';
import { Repo, scratch } from '../support/repo.ts';

const AGAIN = { stop_hook_active: true };
const released = (why: string): object => ({ user: expect.stringContaining(why) });

test('V4: an untracked failing test blocks, and still does once committed', async () => {
  const repo = Repo.create(SHOP);
  await repo.sessionStart();
  const file = 'packages/cart/test/new.test.ts';
  const failing = (n: number): string =>
    `import { expect, test } from 'vitest';\ntest('is new', () => expect(${n}).toBe(0));\n`;
  repo.write({ [file]: failing(1) });
  expect(await repo.stop()).toMatchObject(blocked(`${file}:2  is new`));
  repo.write({ [file]: failing(2) });
  repo.commit();
  expect(await repo.stop(AGAIN)).toMatchObject(blocked(`${file}:2  is new`));
});

test('V4: compacting does not reset the start of the session', async () => {
  const { repo } = await scripted();
  await repo.sessionStart();
  repo.write({ 'a/value.txt': 'bad' });
  repo.commit();
  await repo.hook({ hook_event_name: 'SessionStart', source: 'compact' });
  await repo.affected(['daemon', 'stop']);
  expect(await repo.stop()).toMatchObject(blocked('the value is bad'));
});

test('V4, V6: with no noted start all uncommitted work is checked, and nothing writes the index or needs its lock', async () => {
  const { repo } = await scripted(['a', 'b']);
  repo.write({ 'a/value.txt': 'bad' });
  // Plain `git status` would now refresh the index.
  utimesSync(repo.path('b/value.txt'), 1, 1);
  const index = repo.read('.git/index');
  expect((await repo.run()).failed).toEqual(['a']);
  expect(await repo.stop()).toMatchObject(blocked('the value is bad'));
  expect(repo.read('.git/index')).toBe(index);

  repo.write({ '.git/index.lock': '' });
  expect(await repo.run()).toMatchObject({ ran: ['a'], failed: ['a'], notes: [] });
});

test('H1: Stop blocks three times for one prompt, and afresh for the next', async () => {
  const { repo } = await scripted();
  await repo.sessionStart();
  for (const attempt of [1, 2, 3]) {
    repo.write({ 'a/value.txt': `bad ${attempt}` });
    expect(await repo.stop({ stop_hook_active: attempt > 1 })).toMatchObject(
      blocked(`bad ${attempt}`),
    );
  }
  repo.write({ 'a/value.txt': 'bad 4' });
  expect(told(await repo.stop(AGAIN))).toEqual(released('sent back 3 times'));
  expect(await repo.stop({ prompt_id: 'only a question' })).toMatchObject(SILENT);
  repo.write({ 'a/value.txt': 'bad 5' });
  expect(await repo.stop({ prompt_id: 'third' })).toMatchObject(blocked('bad 5'));
});

test('H1: a repeated Stop whose count is lost lets go', async () => {
  const { repo } = await scripted();
  repo.write({ 'a/value.txt': 'bad' });
  expect(await repo.stop()).toMatchObject(blocked('bad'));
  repo.remove('.git/affected');
  repo.write({ 'a/value.txt': 'bad 2' });
  expect(told(await repo.stop(AGAIN))).toEqual(released('count of earlier blocks is lost'));
});

test('H1: a count that cannot be stored is kept by the daemon, and without one Stop lets go', async () => {
  const { repo } = await scripted();
  repo.write({ 'a/value.txt': 'bad', '.git/affected': 'a file, where the folder should be' });
  expect(await repo.stop()).toMatchObject(blocked('bad'));
  expect(told(await repo.stop(AGAIN))).toEqual(released('since it was last sent back'));
  const alone = await repo.stop(AGAIN, ['--no-daemon']);
  expect(told(alone)).toEqual(released('count of earlier blocks is lost'));
});

test('H2: a repeated Stop checks the fix, and lets go only if nothing changed', async () => {
  const { repo, checkpoint } = await scripted();
  await repo.sessionStart();
  repo.write({ 'a/value.txt': 'bad' });
  expect(await repo.stop()).toMatchObject(blocked('bad'));
  repo.write({ 'a/wrong-fix.txt': '' });
  expect(await repo.stop(AGAIN)).toMatchObject(blocked('bad'));
  expect(told(await repo.stop(AGAIN))).toEqual(
    released('nothing changed since it was last sent back'),
  );
  repo.write({ 'a/value.txt': 'fixed' });
  expect(await repo.stop(AGAIN)).toMatchObject(SILENT);
  expect(checkpoint.valuesOf('a').at(-1)).toBe('fixed');
});

test.each<[string, (repo: Repo) => void]>([
  ['edit', (repo) => repo.write({ 'a/.env': '1' })],
  ['removal', (repo) => repo.remove('a/.env')],
])('H2: a failure that the %s of an ignored file caused is checked again', async (_, change) => {
  const command = ['node', '-e', 'process.exit(+fs.readFileSync(".env", "utf8"))'];
  const repo = Repo.create(
    {
      '.gitignore': '.env\n',
      'a/.env': '0',
      'b/file': '',
      'affected.config.json': { modules: { a: { command } } },
    },
    null,
  );
  await repo.teach();
  await repo.sessionStart();
  change(repo);
  expect(await repo.stop()).toMatchObject(blocked('exited with code 1'));
  repo.write({ 'b/file': 'a wrong fix' });
  expect(await repo.stop(AGAIN)).toMatchObject(blocked('exited with code 1'));
});

test('H3: a failure from before the session is mentioned once and never blocks', async () => {
  const { repo } = await scripted();
  repo.write({ 'a/value.txt': 'bad' });
  await repo.run(['--no-daemon']);
  await repo.sessionStart();
  repo.write({ 'a/other.txt': '1' });
  expect(told(await repo.edited('a/other.txt'))).toEqual({
    claude: expect.stringContaining('1 test already failed before this session (a)'),
  });
  repo.write({ 'a/other.txt': '2' });
  expect(await repo.edited('a/other.txt')).toMatchObject(SILENT);
  await repo.affected(['daemon', 'stop']);
  expect(await repo.stop()).toMatchObject(SILENT);

  const changed = await setValue(repo, 'a', 'bad in a new way');
  expect(changed).toMatchObject(blocked('in a new way'));
  expect(changed.stderr).not.toContain('No earlier result');
  expect(await setValue(repo, 'a', 'bad')).toMatchObject(SILENT);
});

test.each(['a hook', 'a terminal'])(
  'H3: a test that has passed in %s has no old failures',
  async (where) => {
    const { repo } = await scripted();
    repo.write({ 'a/value.txt': 'bad' });
    await repo.run();
    await repo.sessionStart();
    repo.write({ 'a/value.txt': 'fixed' });
    await (where === 'a hook' ? repo.edited('a/value.txt') : repo.run(['--no-daemon']));
    expect(await setValue(repo, 'a', 'bad')).toMatchObject(blocked('bad'));
  },
);

test('H3: a recorded failure is not old if its footprint did not hold at the start', async () => {
  const { repo } = await scripted();
  repo.write({ 'a/value.txt': 'bad' });
  await repo.run();
  repo.write({ 'a/value.txt': 'good' });
  await repo.sessionStart();
  repo.write({ 'a/value.txt': 'bad' });
  expect(await repo.stop()).toMatchObject(blocked('bad'));
});

test('H3: old and new failures in one file are told apart', async () => {
  const repo = Repo.create({
    ...SHOP,
    [TOTAL_TEST]: `${SHOP[TOTAL_TEST]}test('is old', () => expect(1).toBe(2));\n`,
  });
  await repo.run(['--all']);
  await repo.sessionStart();
  repo.replace(TOTAL_TEST, 'toBe(108)', 'toBe(109)');
  const answer = await repo.stop();
  expect(answer).toMatchObject(blocked('adds tax'));
  expect(answer.stderr).not.toContain('is old');
  repo.replace(TOTAL_TEST, 'toBe(109)', '\n\ntoBe(108)');
  expect(told(await repo.stop(AGAIN))).toEqual(released('already failed before this session'));
});

test('H3: a prompt that changed nothing runs nothing and never blocks', async () => {
  const { repo, checkpoint } = await scripted();
  repo.write({ 'a/value.txt': 'bad' });
  await repo.sessionStart();
  expect(await repo.stop()).toMatchObject(SILENT);
  expect(checkpoint.visits).toEqual([]);
});

test('Stop checks every worktree that the session edited', async () => {
  const { repo } = await scripted();
  const path = join(scratch(), 'worktree');
  repo.git('worktree', 'add', path);
  const worktree = new Repo(path);
  await repo.sessionStart();
  worktree.write({ 'a/value.txt': 'bad' });
  await repo.hook({ tool_input: { file_path: worktree.path('a/value.txt') } });
  expect(await repo.stop()).toMatchObject(blocked(`in ${path}`));
});

test("a file that a task writes is nobody's work, until someone else changes it", async () => {
  const script = `const bad = fs.readFileSync('state.txt', 'utf8') === 'bad';
if (!bad) fs.writeFileSync('state.txt', String(Math.random()));
process.exit(+bad);`;
  const repo = Repo.create(
    {
      'a/state.txt': '',
      'affected.config.json': { modules: { a: { command: ['node', '-e', script] } } },
    },
    null,
  );
  await repo.sessionStart();
  await repo.teach();
  const written = repo.read('a/state.txt');
  expect(await repo.stop()).toMatchObject(SILENT);
  expect(repo.read('a/state.txt')).toBe(written);
  repo.write({ 'a/state.txt': 'bad' });
  expect(await repo.stop({ prompt_id: 'second' })).toMatchObject(blocked('exited with code 1'));
});
