import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { execaSync } from 'execa';
import { parse } from 'jsonc-parser';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { type Handler, hooksFor } from '../packages/claude/src/install/hooks.ts';
import { SHARED_LAUNCHER } from '../packages/claude/src/install/launcher.ts';
import { addHooks, removeHooks } from '../packages/claude/src/install/merge.ts';
import { isOptedIn } from '../packages/claude/src/install/opt-in.ts';
import { WAIT_SECONDS } from '../packages/claude/src/waits.ts';
import { affectedBin } from './support/tools.ts';

vi.setConfig({ testTimeout: 60_000 });

interface Settings {
  hooks: Record<string, { matcher?: string; hooks: Handler[] }[]>;
}
interface Outcome {
  exitCode?: number;
  stdout: string;
  stderr: string;
}

const SILENT = { exitCode: 0, stdout: '', stderr: '' };
const THEIR_GROUP = { matcher: 'Bash', hooks: [{ type: 'command', command: 'echo "é" // hi' }] };

let sandbox: string;
let repo: string;
let env: NodeJS.ProcessEnv;
let files: Record<'project' | 'local' | 'user', string>;

beforeEach(() => {
  sandbox = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'affected init ')));
  // A PATH of its own, so that an `affected` installed on this machine is never found.
  fs.mkdirSync(join(sandbox, 'bin'));
  fs.symlinkSync(process.execPath, join(sandbox, 'bin', 'node'));
  fs.symlinkSync(execaSync('which', ['git']).stdout, join(sandbox, 'bin', 'git'));
  env = userEnv('me');
  repo = createRepo('repo');
  files = {
    project: join(repo, '.claude/settings.json'),
    local: join(repo, '.claude/settings.local.json'),
    user: join(sandbox, 'me/config/settings.json'),
  };
});
afterEach(() => fs.rmSync(sandbox, { recursive: true, force: true }));

describe.each([
  ['project', []],
  ['local', ['--local']],
  ['user', ['--user']],
] as const)('%s scope', (scope, flags) => {
  test('installs, is safe to repeat, and leaves nothing after --remove', () => {
    const before = snapshot();
    const first = init(flags);
    expect(first).toMatchObject({ exitCode: 0, stderr: '' });
    expect(first.stdout).toMatch(/SessionStart[^]*PostToolUse[^]*Stop[^]*affected run --all/);
    for (const [event, wait] of Object.entries(WAIT_SECONDS)) {
      expect(handlerIn(files[scope], event).timeout).toBeGreaterThan(wait + 10);
    }
    expect(settingsIn(files[scope]).hooks.PostToolUse?.[0]?.matcher).toBe(
      'Edit|Write|MultiEdit|NotebookEdit',
    );

    const installed = snapshot();
    expect(JSON.parse(init([...flags, '--json']).stdout)).toMatchObject({ status: 'unchanged' });
    expect(snapshot()).toEqual(installed);
    expect(init([...flags, '--remove']).exitCode).toBe(0);
    expect(snapshot()).toEqual(before);
    expect(init([...flags, '--remove']).stdout).toContain('Nothing to remove');
  });

  test('keeps the bytes, mode and link of existing settings', () => {
    const text = '\uFEFF{\r\n\t"z": 1.0, // mine\r\n\t"hooks": { "Stop": [ ] } /* é */\r\n}';
    const real = write(join(sandbox, 'dotfiles/settings.json'), text);
    fs.chmodSync(real, 0o600);
    fs.mkdirSync(dirname(files[scope]), { recursive: true });
    fs.symlinkSync(real, files[scope]);

    expect(init(flags).stdout).toContain('will not run until you remove the comments');
    expect(read(real)).toContain('SessionStart');
    expect(read(real)).not.toMatch(/[^\r]\n/);
    init([...flags, '--remove']);
    expect(read(real)).toBe(text);
    expect(fs.statSync(real).mode & 0o777).toBe(0o600);
    expect(fs.lstatSync(files[scope]).isSymbolicLink()).toBe(true);
  });

  test('the installed command reaches the real tool', () => {
    init(flags);
    const direct = run(process.execPath, [affectedBin, 'hook'], { input: '{broken' });
    expect(direct.stdout + direct.stderr).not.toBe('');
    expect(fire(files[scope], { input: '{broken' })).toEqual(direct);
  });
});

describe('the events in use', () => {
  const ALWAYS = [
    'SessionStart',
    'UserPromptSubmit',
    'PostToolBatch',
    'SubagentStart',
    'SubagentStop',
    'Stop',
  ];
  const always = Object.fromEntries(ALWAYS.map((event) => [event, ['*']]));
  const matchersIn = (path: string): Record<string, string[]> =>
    Object.fromEntries(
      Object.entries(settingsIn(path).hooks).map(([event, groups]) => [
        event,
        groups.map(({ matcher = '*' }) => matcher),
      ]),
    );
  const useRecipes = (recipes: object, folder = repo): string =>
    write(join(folder, 'affected.config.json'), JSON.stringify({ recipes }));
  const REFUSE = { refuse: [{ command: 'rm -rf', reason: 'No.' }] };

  test('follow --batch and the recipes, both ways', () => {
    init();
    init(['--batch']);
    expect(matchersIn(files.project)).toEqual(always);
    useRecipes({ ...REFUSE, notify: { commands: ['gradlew build'] } });
    init();
    expect(matchersIn(files.project)).toEqual({
      ...always,
      PreToolUse: ['Bash'],
      PostToolUse: ['Edit|Write|MultiEdit|NotebookEdit|Bash'],
      PostToolUseFailure: ['Bash'],
      Notification: ['*'],
    });
    useRecipes({ ...REFUSE, audit: true });
    init(['--batch']);
    expect(matchersIn(files.project)).toEqual({ ...always, PreToolUse: ['*'] });
    init(['--remove']);
    expect(fs.existsSync(files.project)).toBe(false);
  });

  test("in user settings include every repository's", () => {
    useRecipes(REFUSE);
    init(['--user', '--batch']);
    init(['--user', '--batch'], { cwd: createRepo('second') });
    expect(matchersIn(files.user)).toEqual({ ...always, PreToolUse: ['Bash'] });
  });

  test('are not guessed from recipes that have a mistake', () => {
    useRecipes({ protekt: [] });
    expect(init()).toMatchObject({ exitCode: 3, stderr: expect.stringContaining('"protect"?') });
  });
});

describe('refusals', () => {
  test.each([
    ['{\n  "model": "opus"\n  "env": {}\n}', 3],
    ['{\n  "model": "opus",\n}', 3],
    ['[]', 1],
    ['{\n  "hooks": []\n}', 2],
    ['{ "hooks": {\n  "Stop": "npm test"\n} }', 2],
    ['{ "hooks": { "PreToolUse": [\n\n  { "match": "Edit", "command": "x" }\n] } }', 3],
    ['{ "hooks": {},\n  "hooks": {} }', 2],
  ])('names the line at fault in %j', (text, line) => {
    write(files.project, text);
    expectRefusal([], `${files.project}:${line}: `);
    expectRefusal(['--remove'], `${files.project}:${line}: `);
  });

  test('settings that are not UTF-8', () => {
    write(files.project, Buffer.from('{ "a": "é" }', 'latin1'));
    expectRefusal([], files.project);
  });

  test("someone else's script in the launcher's place", () => {
    write(join(repo, '.claude/hooks/affected.cjs'), 'mine();');
    expectRefusal([], 'was not written by');
  });

  test('local settings that git tracks', () => {
    write(files.local, '{}');
    commit(repo);
    expectRefusal(['--local'], 'is tracked by git');
  });

  test('project settings that are the user settings', () => {
    env.CLAUDE_CONFIG_DIR = join(repo, '.claude');
    expectRefusal([], '--user');
  });

  function expectRefusal(flags: string[], message: string): void {
    const before = snapshot();
    const { exitCode, stderr } = init(flags);
    expect(stderr).toContain(message);
    expect(exitCode).toBe(3);
    expect(snapshot()).toEqual(before);
  }
});

describe('a team', () => {
  let clone: string;
  let teammate: { cwd: string; env: NodeJS.ProcessEnv };

  beforeEach(() => {
    init();
    commit(repo);
    clone = join(sandbox, 'clone');
    git(sandbox, 'clone', repo, clone);
    teammate = { cwd: clone, env: userEnv('teammate') };
  });

  test('shares no path of this machine', () => {
    const shared = read(files.project) + read(join(repo, '.claude/hooks/affected.cjs'));
    expect(shared).not.toContain(sandbox);
    expect(shared).not.toContain(dirname(affectedBin));
  });

  test('a teammate without the tool is told once', () => {
    const other = write(join(sandbox, 'other/affected'), 'another program');
    teammate.env.PATH += delimiter + dirname(other);
    const first = fire(files.project, teammate);
    expect(first).toMatchObject({ exitCode: 0, stderr: '' });
    expect(JSON.parse(first.stdout)).toEqual({
      systemMessage: expect.stringContaining('not on the npm registry') as string,
    });
    expect(fire(files.project, { ...teammate, input: ' '.repeat(1e6) })).toEqual(SILENT);
    expect(git(clone, 'status', '--porcelain')).toBe('');
  });

  test("the project's own copy comes before the one on PATH", () => {
    fs.symlinkSync(standIn(join(sandbox, 'global')), join(sandbox, 'bin/affected'));
    expect(fire(files.project, teammate).stderr).toBe('global hook {}');
    standIn(clone);
    expect(fire(files.project, teammate)).toMatchObject({ exitCode: 2, stderr: 'clone hook {}' });
  });

  test("a worktree with no install uses the main checkout's", () => {
    standIn(clone);
    const cwd = addWorktree(clone);
    expect(fire(files.project, { ...teammate, cwd }).stderr).toBe('clone hook {}');
  });

  test('a teammate can remove the hooks', () => {
    init(['--remove'], teammate);
    expect(fs.existsSync(join(clone, '.claude'))).toBe(false);
  });
});

describe('personal hooks', () => {
  test('local settings stay out of git, and work from a subfolder', () => {
    init(['--local']);
    expect(git(repo, 'status', '--porcelain')).toBe('');
    standIn(repo);
    const cwd = dirname(write(join(repo, 'sub/file'), ''));
    expect(fire(files.local, { cwd }).stderr).toBe('repo hook {}');
  });

  test('user settings default to HOME', () => {
    delete env.CLAUDE_CONFIG_DIR;
    init(['--user']);
    expect(handlerIn(join(sandbox, 'me/.claude/settings.json'), 'Stop').args.slice(1)).toEqual([
      'hook',
      '--opted-in',
    ]);
    expect(isOptedIn(repo, env)).toBe(true);
  });

  test('opting in covers every worktree, for this user alone', () => {
    const worktree = addWorktree(repo);
    expect(isOptedIn(repo, env)).toBe(false);
    init(['--user'], { cwd: worktree });
    expect([repo, worktree].map((root) => isOptedIn(root, env))).toEqual([true, true]);
    expect(isOptedIn(repo, userEnv('teammate'))).toBe(false);
  });

  test('another repository can neither opt itself in nor supply the tool', () => {
    init(['--user']);
    addWorktree(repo);
    const nested = createRepo('repo/vendor');
    const archive = dirname(write(join(sandbox, 'archive/.git'), read(join(sandbox, 'tree/.git'))));
    expect([nested, archive].map((root) => isOptedIn(root, env))).toEqual([false, false]);

    standIn(nested);
    const input = JSON.stringify({ hook_event_name: 'Stop', session_id: 's', cwd: nested });
    const before = fs.readdirSync(nested, { recursive: true });
    expect(fire(files.user, { cwd: nested, input })).toEqual(SILENT);
    expect(fs.readdirSync(nested, { recursive: true })).toEqual(before);
  });

  test('user hooks stay until the last repository opts out', () => {
    const second = createRepo('second');
    write(files.user, '{ }');
    init(['--user']);
    init(['--user'], { cwd: second });
    expect(init(['--user', '--remove']).stdout).toContain(second);
    expect([repo, second].map((root) => isOptedIn(root, env))).toEqual([false, true]);
    expect(fs.existsSync(handlerIn(files.user, 'Stop').args[0] ?? '')).toBe(true);
    init(['--user', '--remove'], { cwd: second });
    expect(read(files.user)).toBe('{ }');
  });

  test('one hook answers when several scopes have them', () => {
    fs.symlinkSync(standIn(join(sandbox, 'global')), join(sandbox, 'bin/affected'));
    const answering = (...scopes: (keyof typeof files)[]): string[] =>
      scopes.filter((scope) => fire(files[scope]).exitCode === 2);
    init(['--user']);
    expect(answering('user')).toEqual(['user']);
    init(['--local']);
    expect(answering('user', 'local')).toEqual(['local']);
    init();
    expect(answering('user', 'local', 'project')).toEqual(['project']);
    write(files.project, `// Claude Code skips this file now.\n${read(files.project)}`);
    expect(answering('user', 'local')).toEqual(['local']);
  });
});

test('works outside git', () => {
  const cwd = dirname(write(join(sandbox, 'plain/package.json'), '{}'));
  expect(init(['--user'], { cwd }).exitCode).toBe(0);
  expect(isOptedIn(cwd, env)).toBe(true);
});

test('warns when git would leave the launcher behind', () => {
  write(join(repo, '.gitignore'), '.claude/*\n!.claude/settings.json\n');
  expect(init().stdout).toMatch(/Git ignores .*affected\.cjs/);
});

describe('merging', () => {
  const hooks = hooksFor([SHARED_LAUNCHER, 'hook'], ['eachEdit']);
  const add = (text?: string): ReturnType<typeof addHooks> => addHooks('file', text, hooks);

  test('follows the layout of the file', () => {
    const { text } = add(JSON.stringify({ hooks: { Stop: [THEIR_GROUP] }, a: 1 }, undefined, 4));
    expect(text).toBe(JSON.stringify(JSON.parse(text), undefined, 4));
  });

  test.each(['', '\n', '\uFEFF'])('restores the blank file %j', (blank) => {
    const { text, blanks } = add(blank);
    expect(removeHooks('file', text, blanks)).toBe(blank);
  });

  test('keeps a longer timeout and added arguments, and raises a shorter one', () => {
    const { text } = add();
    const tuned = text
      .replaceAll(/"timeout": \d+/g, '"timeout": 900')
      .replaceAll('"hook"', '"hook", "--wait", "60"');
    expect(add(tuned).text).toBe(tuned);
    expect(add(text.replaceAll(/"timeout": \d+/g, '"timeout": 1')).text).toBe(text);
  });

  test("a new matcher keeps a tuned hook, and leaves the user's own under the old one", () => {
    const settings = JSON.parse(
      add().text.replaceAll('"hook"', '"hook", "--wait", "9"'),
    ) as Settings;
    const [group] = settings.hooks.PostToolUse ?? [];
    const [ours] = group?.hooks ?? [];
    (group?.hooks as object[]).push(...THEIR_GROUP.hooks);
    const wider = hooksFor([SHARED_LAUNCHER, 'hook'], ['eachEdit', 'commands']);
    const { text } = addHooks('file', JSON.stringify(settings), wider);
    expect((JSON.parse(text) as Settings).hooks.PostToolUse).toEqual([
      { matcher: group?.matcher, hooks: THEIR_GROUP.hooks },
      { matcher: `${group?.matcher}|Bash`, hooks: [ours] },
    ]);
  });

  test('removal keeps what the user added afterwards', () => {
    const settings = JSON.parse(add().text) as { hooks: Record<string, { hooks: unknown[] }[]> };
    settings.hooks.Stop?.[0]?.hooks.push(...THEIR_GROUP.hooks);
    settings.hooks.PostToolUse?.push(THEIR_GROUP);
    const print = (value: unknown): string => JSON.stringify(value, undefined, 2);
    expect(removeHooks('file', print({ ...settings, model: 'opus' }), {})).toBe(
      print({
        hooks: { PostToolUse: [THEIR_GROUP], Stop: [{ hooks: THEIR_GROUP.hooks }] },
        model: 'opus',
      }),
    );
  });

  test('adds only our hooks, once, and removal gives back the same bytes', () => {
    const valueOf = (text: string): Partial<Settings> => parse(text.trimStart()) as Settings;
    for (const original of randomSettings(20, 2000)) {
      const { text, blanks } = add(original);
      const expected = { ...valueOf(original), hooks: { ...valueOf(original).hooks } };
      for (const { event, matcher, handler } of hooks) {
        expected.hooks[event] = [...(expected.hooks[event] ?? []), { matcher, hooks: [handler] }];
      }
      expect(valueOf(text), original).toEqual(expected);
      expect(add(text).text).toBe(text);
      expect(removeHooks('file', text, blanks)).toBe(original);
    }
  });
});

/** Seeded settings files, with arbitrary white space and comments between their tokens. */
function* randomSettings(seed: number, count: number): Generator<string> {
  const random = (): number => (seed = (seed * 48_271) % 0x7fffffff) / 0x7fffffff;
  const one = <T>(...items: T[]): T => items[Math.floor(random() * items.length)] as T;
  const some = <T>(...items: T[]): T[] => {
    const kept = items.filter(() => random() < 0.6);
    return one(kept, kept.toReversed());
  };
  for (let made = 0; made < count; made++) {
    const hooks = Object.fromEntries(
      some('SessionStart', 'PreToolUse', 'PostToolUse', 'Stop').map((event) => [
        event,
        some<object>(THEIR_GROUP, { hooks: [] }),
      ]),
    );
    const value = Object.fromEntries(
      some<[string, unknown]>(['model', '"}, 😀'], ['hooks', hooks], ['env', { hooks: [1, null] }]),
    );
    const gaps = some(' ', '\n', '\n  ', '\r\n\t', ' // a, }\n', '/* b, ] */', '\n\n');
    const tokens = JSON.stringify(value).match(/"(?:\\.|[^"\\])*"|\w+|./g) ?? [];
    yield one('', '\uFEFF') + [...tokens, ''].map((token) => one('', ...gaps) + token).join('');
  }
}

interface RunOptions {
  cwd?: string;
  env?: NodeJS.ProcessEnv;
  input?: string;
}

function run(command: string, args: string[], options: RunOptions = {}): Outcome {
  const result = execaSync(command, args, {
    cwd: options.cwd ?? repo,
    env: options.env ?? env,
    input: options.input ?? '',
    extendEnv: false,
    reject: false,
  });
  return { exitCode: result.exitCode, stdout: result.stdout, stderr: result.stderr };
}

function init(flags: readonly string[] = [], options?: RunOptions): Outcome {
  return run(process.execPath, [affectedBin, 'init', ...flags], options);
}

/** Runs the installed Stop hook as Claude Code does: no shell, and one variable filled in. */
function fire(settings: string, options: RunOptions = {}): Outcome {
  const cwd = options.cwd ?? repo;
  const { command, args } = handlerIn(settings, 'Stop');
  return run(
    command,
    args.map((arg) => arg.replace('${CLAUDE_PROJECT_DIR}', cwd)),
    {
      cwd,
      env: { ...(options.env ?? env), CLAUDE_PROJECT_DIR: cwd },
      input: options.input ?? '{}',
    },
  );
}

/** Installs a stand-in for the tool, which exits 2 with its folder's name, arguments and input. */
function standIn(folder: string): string {
  return write(
    join(folder, 'node_modules/affected-runner/dist/affected.cjs'),
    `const name = require('node:path').basename(${JSON.stringify(folder)});
     console.error(name, ...process.argv.slice(2), require('node:fs').readFileSync(0, 'utf8'));
     process.exitCode = 2;`,
  );
}

function settingsIn(path: string): Settings {
  return JSON.parse(read(path)) as Settings;
}

function handlerIn(path: string, event: string): Handler {
  const handler = settingsIn(path).hooks[event]?.[0]?.hooks[0];
  if (!handler) throw new Error(`${path} has no ${event} hook`);
  return handler;
}

function userEnv(name: string): NodeJS.ProcessEnv {
  const home = join(sandbox, name);
  fs.mkdirSync(join(home, 'config'), { recursive: true });
  return { PATH: join(sandbox, 'bin'), HOME: home, CLAUDE_CONFIG_DIR: join(home, 'config') };
}

function createRepo(name: string): string {
  const folder = dirname(write(join(sandbox, name, 'README.md'), 'No package.json here.\n'));
  git(folder, 'init');
  commit(folder);
  return folder;
}

function addWorktree(main: string): string {
  git(main, 'worktree', 'add', join(sandbox, 'tree'));
  return join(sandbox, 'tree');
}

function commit(cwd: string): void {
  git(cwd, 'add', '--all');
  git(cwd, '-c', 'user.name=Test', '-c', 'user.email=test@example.com', 'commit', '-m', 'Save');
}

function git(cwd: string, ...args: string[]): string {
  return execaSync('git', args, { cwd, env, extendEnv: false }).stdout;
}

/** Every folder and file that `init` could touch, with its bytes. */
function snapshot(): Record<string, string> {
  const paths = fs.readdirSync(sandbox, { recursive: true, encoding: 'utf8' });
  const contentOf = (path: string): string =>
    fs.lstatSync(path).isFile() ? fs.readFileSync(path, 'latin1') : '';
  return Object.fromEntries(
    paths
      .filter((path) => !/\.git\/(?!info)/.test(path))
      .map((path) => [path, contentOf(join(sandbox, path))]),
  );
}

function read(path: string): string {
  return fs.readFileSync(path, 'utf8');
}

function write(path: string, content: string | Buffer): string {
  fs.mkdirSync(dirname(path), { recursive: true });
  fs.writeFileSync(path, content);
  return path;
}
