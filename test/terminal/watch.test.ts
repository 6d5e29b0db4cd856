import { mkdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { daemonOf } from '../support/daemon.ts';
import { Namespace } from '../support/namespace.ts';
import { ROUND, scripted, SHOP } from '../support/projects.ts';
import { Repo } from '../support/repo.ts';
import { Screen, type LaunchOptions } from './screen.ts';

const VERDICT_END = /^Watching for changes.*/m;

/** Starts `watch`. `next` gives the text of the next verdict, so a run too many shows up in its place. */
function watching(repo: Repo, args: string[] = [], options?: LaunchOptions) {
  const screen = new Screen(repo, ['watch', ...args], options);
  let seen = 0;
  const next = async (): Promise<string> => {
    seen += 1;
    const text = await screen.shows((shown) => shown.split(VERDICT_END).length > seen);
    return text.split(VERDICT_END)[seen - 1]!.trim();
  };
  return { screen, next };
}

test('a burst of saves is one run, and so is a branch switch', async () => {
  const { repo, checkpoint } = await scripted(['a', 'b', 'c']);
  repo.git('switch', '--create', 'topic');
  repo.write({ 'b/value.txt': 'topic', 'c/value.txt': 'topic', 'c/new/file.txt': '' });
  repo.commit();
  repo.git('switch', 'main');
  const { next } = watching(repo);
  expect(await next()).toContain('No test is affected');

  for (let save = 1; save <= 20; save += 1) repo.write({ 'a/value.txt': `save ${save}` });
  expect(await next()).toMatch(/^── Changed: a\/value.txt\n.*1 task: 1 passed/s);
  expect(checkpoint.valuesOf('a')).toEqual(['save 20']);

  repo.git('switch', 'topic');
  expect(await next()).toContain('3 tasks: 2 passed, 1 cached');
  repo.write({ 'c/new/file.txt': 'in a folder that came later' });
  expect(await next()).toMatch(/^── Changed: c\/new\/file.txt\n/);
  expect(checkpoint.valuesOf('b')).toEqual(['topic']);
});

test('keys rerun the failures, run all, and quit', async () => {
  const { repo, checkpoint } = await scripted(['a', 'b', 'c']);
  repo.write({ 'a/value.txt': 'bad' });
  const { screen, next } = watching(repo, [], { pty: true });
  expect(await next()).toContain('1 task: 1 failed');
  repo.write({ 'b/value.txt': 'fine' });
  expect(await next()).toContain('2 tasks: 1 failed, 1 passed');
  expect(checkpoint.valuesOf('a')).toHaveLength(1);

  screen.type('f');
  expect(await next()).toContain('2 tasks: 1 failed, 1 cached');
  expect(checkpoint.valuesOf('a')).toHaveLength(2);
  screen.type('a');
  expect(await next()).toContain('3 tasks: 1 failed, 2 passed');
  screen.type('q');
  expect(await screen.exitCode).toBe(0);
  expect((await daemonOf(repo)).running).toBe(false);
});

test('a save during a run stops the task that it overtook, and there is one verdict', async () => {
  const { repo, checkpoint } = await scripted();
  repo.write({ 'a/value.txt': 'hold' });
  const { next } = watching(repo);
  const visit = await checkpoint.held();
  repo.write({ 'a/value.txt': 'bad', 'a/source.js': '' });
  await visit.over;
  expect(await next()).toMatch(/the value is bad.*1 task: 1 failed/s);
});

test("its own writes start no run: neither --fix nor a test's output, nor an editor's swap file", async () => {
  const repo = Repo.create({
    ...SHOP,
    '.prettierrc': '{}\n',
    'packages/cart/test/writes.test.ts': `import { writeFileSync } from 'node:fs';
import { round } from '@shop/money';
import { test } from 'vitest';

test('writes', () => writeFileSync('packages/cart/out.txt', String(round(Date.now()))));
`,
  });
  const { screen, next } = watching(repo, ['--fix']);
  await next();
  repo.replace(ROUND, 'Math.round(cents)', 'Math.round( +cents )');
  expect(await next()).toMatch(/Rewrote packages\/money.*2 tasks: 2 passed/s);
  expect(repo.read(ROUND)).toContain('Math.round(+cents)');
  repo.write({ '.README.md.swp': '', 'README.md': '# Shop\n' });
  expect(await next()).toMatch(/^── Changed: README.md\n/);
  screen.type('q');
  expect(await screen.exitCode).toBe(0);
});

test('a broken config is shown, the next save can mend it, and the end of the root is the end', async () => {
  const { repo } = await scripted();
  const config = repo.read('affected.config.json');
  const { screen, next } = watching(repo);
  await next();
  repo.write({ 'affected.config.json': '{"modlues": {}}' });
  expect(await next()).toMatch(/Not verified: affected.config.json.*modlues/);
  repo.write({ 'affected.config.json': config });
  expect(await next()).toContain('1 task: 1 passed');
  repo.remove('.');
  expect(await screen.exitCode).toBe(3);
  expect(screen.text).toContain('is gone');
});

test('a file that was saved while there was no verdict still has its formatting checked', async () => {
  const repo = Repo.create({ 'package.json': {}, '.prettierrc': '{}\n' });
  repo.write({ 'affected.config.json': '{', 'ugly.js': 'export const  a=1\n' });
  const { next } = watching(repo);
  expect(await next()).toContain('Not verified');
  repo.remove('affected.config.json');
  expect(await next()).toMatch(/Not formatted .*\n {2}ugly.js/);
});

test("D2: only the project's folders are watched, and with no watches left it scans", async (context) => {
  const { repo } = await scripted();
  repo.write({
    '.gitignore': 'node_modules\nout\n',
    'a/node_modules/x/index.js': '',
    'out/deep/file': '',
    'nested/.git/HEAD': '',
  });
  mkdirSync(repo.path('a/empty'));
  const namespace = await Namespace.open(context);
  // One for each of the root, a and a/empty.
  namespace.sh('echo 3 > /proc/sys/user/max_inotify_watches');
  repo.wrapper = namespace.wrapper;
  const { screen, next } = watching(repo);
  await next();
  repo.write({ 'a/empty/first.txt': '' });
  expect(await next()).toContain('Changed: a/empty/first.txt');
  expect(screen.text).not.toContain('scanned instead');

  mkdirSync(repo.path('fourth'));
  await screen.shows(/scanned instead: ENOSPC/);
  repo.write({ 'a/value.txt': 'bad', 'a/new/file.txt': '' });
  expect(await next()).toContain('1 failed');
  expect(screen.text.match(/scanned instead/g)).toHaveLength(1);
  screen.type('q');
  expect(await screen.exitCode).toBe(0);
  repo.remove('nested');
  await repo.expectUnharmed();
});
