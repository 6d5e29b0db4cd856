import { once } from 'node:events';
import { createServer, type AddressInfo } from 'node:net';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { blocked, SILENT, told } from '../support/answers.ts';
import { daemonOf, settled } from '../support/daemon.ts';
import type { Files } from '../support/npm-workspace.ts';
import { ROUND, scripted, SHOP, TOTAL_TEST } from '../support/projects.ts';
import { Repo, scratch } from '../support/repo.ts';
import { Agent, heard, shown } from './agents.ts';

const AGAIN = { stop_hook_active: true };

/** Commits the files in another worktree, on the branch `theirs`. */
function commitElsewhere(repo: Repo, files: Files): void {
  const path = join(scratch(), 'theirs');
  repo.git('worktree', 'add', '-b', 'theirs', path);
  const theirs = new Repo(path);
  theirs.write(files);
  theirs.commit();
}

test('two sessions in one tree each get their own news, once', async () => {
  const { repo } = await scripted(['a', 'b']);
  const [one, two] = await Promise.all([Agent.start(repo), Agent.start(repo)]);
  expect(told(await one.write('a/value.txt', 'bad one'))).toEqual(heard('bad one'));
  // The same test, which failed before this session touched it.
  expect(told(await two.write('a/other.txt', ''))).toEqual(heard('changes that others made (a)'));
  repo.write({ 'b/value.txt': 'bad two' });
  const { claude } = told(await two.batch('Bash'));
  expect(claude).toContain('bad two');
  expect(claude).not.toContain('bad one');
  expect(await one.batch('Bash')).toMatchObject(SILENT);

  expect(await two.write('b/value.txt', 'fine')).toMatchObject(SILENT);
  expect(await two.stop()).toMatchObject(SILENT);
  expect(await one.stop()).toMatchObject(blocked('bad one'));
});

test('parallel subagents each answer for their own edits, and the main agent for all once they are done', async () => {
  const { repo } = await scripted(['a', 'b']);
  const main = await Agent.start(repo);
  const [one, two] = [main.subagent('one'), main.subagent('two')];
  const answers = await Promise.all([
    one.write('a/value.txt', 'bad'),
    two.write('b/value.txt', 'fine'),
  ]);
  expect(answers.map(told)).toEqual([heard('is bad'), {}]);
  expect(await two.stop()).toMatchObject(SILENT);
  expect(await main.stop({ background_tasks: [{ id: 'one' }] })).toMatchObject(SILENT);
  expect(await one.stop()).toMatchObject(blocked('is bad'));
  expect(told(await one.stop(AGAIN))).toEqual(shown('still failing'));
  expect(await main.stop()).toMatchObject(blocked('is bad'));
});

test('a subagent that only read needs no daemon to stop', async () => {
  const { repo } = await scripted();
  repo.write({ 'a/value.txt': 'bad' });
  const reader = new Agent(repo, { session_id: repo.session, agent_id: 'reader' });
  await reader.batch('Read');
  expect(await reader.stop()).toMatchObject(SILENT);
  expect((await daemonOf(repo)).running).toBe(false);
});

test("what the user broke between prompts is shown to the user, and is not Claude's", async () => {
  const { repo } = await scripted(['a', 'b']);
  const agent = await Agent.start(repo);
  repo.write({ 'a/value.txt': 'bad' });
  await agent.send('UserPromptSubmit');
  expect(await agent.batch('Bash')).toMatchObject(SILENT);
  expect(await agent.stop()).toMatchObject(SILENT);
  repo.write({ 'b/value.txt': 'fine' });
  expect(told(await agent.stop())).toEqual(shown('changes that others made (a)'));
  repo.write({ 'a/value.txt': 'bad in my way' });
  expect(await agent.stop()).toMatchObject(blocked('bad in my way'));
});

test("H3: a question does not block, though the user has broken one of Claude's files", async () => {
  const { repo } = await scripted();
  const agent = await Agent.start(repo);
  await agent.write('a/value.txt', 'fine');
  await agent.stop();
  repo.write({ 'a/value.txt': 'bad' });
  await agent.send('UserPromptSubmit');
  expect(told(await agent.stop())).toEqual(shown('nothing changed during this prompt'));
  repo.write({ 'a/value.txt': 'bad too' });
  expect(await agent.stop()).toMatchObject(blocked('bad too'));
});

test.each([
  ['pull', '--ff-only', '.', 'theirs'],
  ['checkout', '--detach', 'theirs'],
])(
  "what git %s brings in is not Claude's work, even where its next edit reaches it",
  async (...args) => {
    const { repo } = await scripted();
    commitElsewhere(repo, { 'a/value.txt': 'bad' });
    const agent = await Agent.start(repo);
    repo.git(...args);
    expect(await agent.batch('Bash')).toMatchObject(SILENT);
    await settled(repo);
    expect(told(await agent.write('a/other.txt', ''))).toEqual(
      heard('changes that others made (a)'),
    );
    expect(await agent.stop()).toMatchObject(SILENT);
    expect(told(await agent.write('a/value.txt', 'bad in my way'))).toEqual(heard('in my way'));
  },
);

test("Claude's own commit stays its work through a rebase", async () => {
  const { repo } = await scripted(['a', 'b']);
  commitElsewhere(repo, { 'a/value.txt': 'bad theirs' });
  await repo.sessionStart();
  repo.write({ 'b/value.txt': 'bad mine' });
  repo.commit();
  repo.git('pull', '--rebase', '.', 'theirs');
  const answer = await repo.stop();
  expect(answer).toMatchObject(blocked('bad mine'));
  expect(answer.stderr).not.toContain('bad theirs');
});

test("undoing what a pull brought in is Claude's work, and a file that came and went is not named", async () => {
  const { repo } = await scripted();
  repo.write({ 'a/value.txt': 'bad' });
  repo.commit();
  commitElsewhere(repo, { 'a/value.txt': 'fixed' });
  await repo.sessionStart();
  repo.git('pull', '--ff-only', '.', 'theirs');
  repo.write({ 'a/scratch.txt': '' });
  await repo.edited('a/scratch.txt');
  repo.remove('a/scratch.txt');
  repo.write({ 'a/value.txt': 'bad' });
  expect(await repo.stop()).toMatchObject(blocked('after the changes to a/value.txt\n'));
});

test("a subagent's branch stays the session's work when it is merged", async () => {
  const { repo } = await scripted();
  const main = await Agent.start(repo);
  const path = join(scratch(), 'worktree');
  repo.git('worktree', 'add', '-b', 'helper', path);
  const worktree = new Repo(path);
  worktree.write({ 'a/value.txt': 'bad' });
  worktree.commit();
  const tool_calls = [
    { tool_name: 'Write', tool_input: { file_path: worktree.path('a/value.txt') } },
  ];
  await main.subagent('helper').send('PostToolBatch', { cwd: path, tool_calls });
  await worktree.affected(['daemon', 'stop']);
  repo.git('worktree', 'remove', path);
  repo.git('merge', 'helper');
  expect(await main.stop()).toMatchObject(blocked('is bad'));
});

test('H3: a test that has not passed since a change from before the session says so', async () => {
  const { repo } = await scripted();
  await repo.run(['--all']);
  repo.write({ 'a/value.txt': 'bad' });
  await repo.sessionStart();
  repo.write({ 'a/other.txt': '' });
  expect(await repo.stop()).toMatchObject(blocked('A pull or the user may be the cause: a'));
});

test('a test that a pull broke and that loads none of the edits does not block', async () => {
  const repo = Repo.create(SHOP);
  commitElsewhere(repo, { [ROUND]: 'export const round = Math.floor;\n' });
  await repo.sessionStart();
  repo.git('pull', '--ff-only', '.', 'theirs');
  repo.write({ 'packages/money/src/unused.ts': 'export {};\n' });
  expect(told(await repo.stop())).toEqual(shown(`changes that others made (${TOTAL_TEST})`));
});

test('H5: a shell edit that is committed at once in a new worktree is caught', async () => {
  const { repo } = await scripted();
  const agent = await Agent.start(repo);
  await agent.send('UserPromptSubmit');
  const path = join(scratch(), 'worktree');
  repo.git('worktree', 'add', path);
  const worktree = new Repo(path);
  worktree.write({ 'a/value.txt': 'bad' });
  worktree.commit();
  const batch = { cwd: path, tool_calls: [{ tool_name: 'Bash' }] };
  expect(told(await agent.send('PostToolBatch', batch))).toEqual(heard('is bad'));
  expect(await agent.stop()).toMatchObject(blocked(`in ${path}`));
});

test('H3: a failure with no earlier result says so each time, and blocks for one prompt only', async () => {
  const { repo } = await scripted();
  repo.write({ 'a/value.txt': 'bad' });
  await repo.sessionStart();
  repo.write({ 'a/other.txt': '1' });
  const caveat = blocked('No earlier result to compare with: a');
  expect(await repo.edited('a/other.txt')).toMatchObject(caveat);
  expect(await repo.stop()).toMatchObject(caveat);
  expect(told(await repo.stop(AGAIN))).toEqual(shown('still failing'));
  repo.write({ 'a/other.txt': '2' });
  expect(told(await repo.stop({ prompt_id: 'second' }))).toEqual(shown('may not be the cause'));
});

test('a flaky test is told at once, does not block, and is never cached as a pass', async () => {
  const marker = JSON.stringify(join(scratch(), 'ran'));
  const script = `process.exitCode = +!fs.existsSync(${marker}); fs.writeFileSync(${marker}, '')`;
  const { repo } = await scripted(['a'], { modules: { a: { command: ['node', '-e', script] } } });
  const agent = await Agent.start(repo);
  expect(told(await agent.write('a/value.txt', 'new'))).toEqual(heard('1 test fails'));
  expect(told(await agent.stop())).toEqual(shown('1 flaky task'));
  expect((await repo.plan()).ran).toEqual(['a']);
});

test('a stopped database is not verified, and does not block', async () => {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  const repo = Repo.create(SHOP);
  await repo.sessionStart();
  repo.write({
    [TOTAL_TEST]: `import { once } from 'node:events';
import { connect } from 'node:net';
import { test } from 'vitest';
test('saves', () => once(connect(${port}, '127.0.0.1'), 'connect'));
`,
  });
  const trouble = expect.stringMatching(/not verified: .*service.*ECONNREFUSED/);
  expect(told(await repo.edited(TOTAL_TEST))).toEqual({ claude: trouble, user: trouble });
  expect(await repo.stop()).toMatchObject(SILENT);
});
