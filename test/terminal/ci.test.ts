import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { execa } from 'execa';
import { XMLParser, XMLValidator } from 'fast-xml-parser';
import { expect, test } from 'vitest';
import { COMMAND, scripted } from '../support/projects.ts';
import { Repo, scratch } from '../support/repo.ts';
import { checkout } from '../support/tools.ts';
import { HOSTILE_FILE, HOSTILE_NAME, hostileShop } from './hostile.ts';
import { actionlintPath } from './install.ts';

type Env = Record<string, string>;

const ZEROS = '0'.repeat(40);

/** One commit for each of a, b and c after `main`. `release` has the first, and `topic` all three. */
async function history(): Promise<Repo> {
  const { repo } = await scripted(['a', 'b', 'c', 'd']);
  repo.git('switch', '--create', 'topic');
  for (const name of ['a', 'b', 'c']) {
    repo.write({ [`${name}/value.txt`]: 'new' });
    repo.commit();
  }
  repo.git('branch', 'release', 'HEAD~2');
  return repo;
}

function cloneOf(origin: Repo, ...flags: string[]): Repo {
  const root = join(scratch(), 'clone');
  origin.git('clone', ...flags, pathToFileURL(origin.root).href, root);
  return new Repo(root);
}

function github(ref: string, event: object): Env {
  const path = join(scratch(), 'event.json');
  writeFileSync(path, JSON.stringify({ repository: { default_branch: 'main' }, ...event }));
  return { GITHUB_ACTIONS: 'true', GITHUB_REF: ref, GITHUB_BASE_REF: '', GITHUB_EVENT_PATH: path };
}

function readJunit(text: string) {
  expect(XMLValidator.validate(text)).toBe(true);
  const isArray = (name: string): boolean => ['testsuite', 'testcase'].includes(name);
  return new XMLParser({
    ignoreAttributes: false,
    attributeNamePrefix: '',
    htmlEntities: true,
    isArray,
  }).parse(text).testsuites;
}

test("the base comes from GitHub's and GitLab's variables; with none, everything runs", async () => {
  const repo = cloneOf(await history());
  const before = repo.git('rev-parse', 'HEAD~1');
  const gitlab = {
    GITLAB_CI: 'true',
    CI_DEFAULT_BRANCH: 'main',
    CI_COMMIT_BRANCH: 'main',
    CI_COMMIT_BEFORE_SHA: before,
  };
  const cases: [string, Env, string][] = [
    [
      'pull request',
      { ...github('refs/pull/1/merge', { before }), GITHUB_BASE_REF: 'release' },
      'bc',
    ],
    ['merge queue', github('refs/heads/queue', { merge_group: { base_sha: before } }), 'c'],
    ['push to main', github('refs/heads/main', { before }), 'c'],
    ['push to a side branch', github('refs/heads/topic', { before }), 'abc'],
    ['first push', github('refs/heads/main', { before: ZEROS }), 'abcd'],
    ['forced push', github('refs/heads/main', { before: 'f'.repeat(40) }), 'abcd'],
    ['schedule', github('refs/heads/main', {}), 'abcd'],
    ['tag', github('refs/tags/v1', { before }), 'abcd'],
    ['unknown target', { GITHUB_ACTIONS: 'true', GITHUB_BASE_REF: '--output=pwned' }, 'abcd'],
    [
      'merge request',
      { ...gitlab, CI_MERGE_REQUEST_DIFF_BASE_SHA: repo.git('rev-parse', 'HEAD~2') },
      'bc',
    ],
    ['GitLab push to main', gitlab, 'c'],
    ['GitLab side branch', { ...gitlab, CI_COMMIT_BRANCH: 'topic' }, 'abc'],
    ['GitLab schedule', { ...gitlab, CI_PIPELINE_SOURCE: 'schedule' }, 'abcd'],
    // The clone's default branch is `topic`.
    ['another service, on the default branch', { CI: 'true' }, 'abcd'],
  ];
  for (const [job, env, modules] of cases) {
    const { ran, notes } = await repo.plan([], { env });
    expect({ job, ran, notes }).toEqual({
      job,
      ran: [...modules],
      notes:
        modules === 'abcd' ? [expect.stringMatching(/^Checking everything: .*no base commit/)] : [],
    });
  }
  expect((await repo.plan(['--base', 'HEAD'], { env: { ...gitlab, CI: 'true' } })).ran).toEqual([]);
  repo.write({ 'd/value.txt': 'new' });
  repo.commit();
  expect((await repo.plan([], { env: { CI: 'true' } })).ran).toEqual(['d']);
});

test('V3: a shallow clone runs everything and says why', async () => {
  const repo = cloneOf(await history(), '--depth=2');
  const everything = {
    ran: ['a', 'b', 'c', 'd'],
    notes: [expect.stringContaining('shallow clone')],
  };
  expect(await repo.plan()).toMatchObject(everything);
  expect(await repo.plan(['--base', 'origin/main'])).toMatchObject(everything);
  expect(await repo.plan(['--base', 'HEAD~1'])).toMatchObject({ ran: ['c'], notes: [] });
});

test('--junit has a case for every task, however it ended', async () => {
  const modules = {
    cached: { command: COMMAND },
    failed: { command: COMMAND },
    missing: { command: ['no-such-program'] },
    skipped: { command: COMMAND, exclude: true },
  };
  const { repo } = await scripted(Object.keys(modules), { modules });
  repo.write({ 'failed/value.txt': 'bad' });
  await repo.run(['cached']);
  const args = ['--all', '--junit', '../reports/junit.xml'];
  expect((await repo.run(args, { cwd: repo.path('failed') })).exitCode).toBe(1);
  const report = readJunit(repo.read('reports/junit.xml'));
  expect(report).toMatchObject({ tests: '4', failures: '1', errors: '1' });
  expect(report.testsuite).toMatchObject([
    { name: 'cached', testcase: [{ name: 'cached', time: '0.000' }] },
    {
      name: 'failed',
      testcase: [{ failure: { '#text': expect.stringContaining('the value is bad') } }],
    },
    {
      name: 'missing',
      testcase: [{ error: { message: expect.stringContaining('no-such-program') } }],
    },
    { name: 'skipped', skipped: '1' },
  ]);

  expect((await repo.run(['--base', 'nowhere', '--junit', 'reports/junit.xml'])).exitCode).toBe(3);
  expect(existsSync(repo.path('reports/junit.xml'))).toBe(false);
  expect((await repo.affected(['--junit', 'reports'])).stderr).toContain('it is a folder');
  expect((await repo.affected(['--junit', 'check.cjs'])).stderr).toContain('holds something else');
  expect(repo.read('check.cjs')).toContain('value.txt');
});

test('hostile paths and names stay text in the XML, the annotations and every command', async () => {
  const repo = hostileShop();
  const env = { GITHUB_ACTIONS: 'true' };
  const run = await repo.affected(['run', '--junit', '-', '--', HOSTILE_FILE], { env });
  expect(run.exitCode).toBe(1);
  const [{ testcase }] = readJunit(run.stdout).testsuite;
  expect(testcase).toMatchObject([
    {
      name: HOSTILE_NAME,
      file: HOSTILE_FILE,
      line: '4',
      failure: { message: expect.stringContaining('<a & b>') },
    },
  ]);

  const isCommand = (line: string): boolean => /^\s*::|##\[/.test(line);
  const [annotation = '', ...forged] = run.stderr.split('\n').filter(isCommand);
  expect(forged).toEqual([]);
  const [, properties = '', message = ''] = /^::error (.*?)::(.*)/.exec(annotation) ?? [];
  expect(properties.split(',').map(decodeURIComponent)).toEqual([
    `file=${HOSTILE_FILE}`,
    'line=4',
    `title=${HOSTILE_NAME}`,
  ]);
  expect(decodeURIComponent(message)).toMatch(/<a & b>.*\n::error::forged/);

  for (const args of [['plan'], ['status'], ['why', '--', HOSTILE_FILE], ['log'], ['run']]) {
    const { stdout } = await repo.affected(args);
    expect(stdout).toContain(HOSTILE_FILE);
    expect(stdout.split('\n').filter((line) => isCommand(line) || line.includes('\x1b'))).toEqual(
      [],
    );
  }
  const json = await repo.affected(['--json', '--', HOSTILE_FILE], { env });
  expect(JSON.parse(json.stdout)).toMatchObject({
    changed: [HOSTILE_FILE],
    tasks: [{ failures: [{ name: HOSTILE_NAME }] }],
  });
  expect([json.stdout.split('\n').filter(isCommand), json.stderr]).toEqual([[], annotation]);
  expect(repo.git('status', '--porcelain')).not.toMatch(/^\?\? (.*\/)?pwned$/m);
});

test("the docs' GitHub Actions workflow passes actionlint", async () => {
  const page = readFileSync(join(checkout, 'docs', 'ci.md'), 'utf8');
  const input = /```yaml\n(# \.github\/workflows\/.*?)```/s.exec(page)?.[1] ?? '';
  expect(input).toContain('affected run');
  const { exitCode, all } = await execa(actionlintPath(), ['-'], {
    input,
    all: true,
    reject: false,
    cwd: scratch(),
  });
  expect({ exitCode, all }).toEqual({ exitCode: 0, all: '' });
});
