import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { asserting } from '../pytest/project.ts';
import { SILENT } from '../support/answers.ts';
import { daemonOf, gone } from '../support/daemon.ts';
import { scratch, type Repo } from '../support/repo.ts';
import { terminalEnv } from '../support/timed-command.ts';
import { mixedRepo } from './mixed-tree.ts';

const testOf = (imports: string, claim: string): string =>
  `import { expect, test } from 'vitest';\n${imports}\ntest('holds', () => expect(${claim}).toBe(true));\n`;

const JAVASCRIPT = {
  'packages/a/src/one.ts': 'export const one = () => 1;\nexport const unused = () => 1;\n',
  'packages/a/src/limit/index.ts': 'export const LIMIT = 1;\n',
  'packages/a/src/index.ts': `export * from './one';\nexport * from './limit';\n`,
  'packages/a/data.txt': '1',
  'packages/b/src/two.ts': `import { one } from 'a';\nexport const two = () => one() + 1;\n`,
  'packages/a/one.test.ts': testOf(`import { one } from './src/one';`, 'one() === 1'),
  'packages/b/two.test.ts': testOf(`import { two } from './src/two';`, 'two() === 2'),
  'packages/b/limit.test.ts': testOf(`import { LIMIT } from 'a';`, 'LIMIT === 1'),
  'packages/b/data.test.ts': testOf(
    `import { readFileSync } from 'node:fs';`,
    `readFileSync(new URL('../a/data.txt', import.meta.url), 'utf8') === '1'`,
  ),
};
const PYTHON = {
  'py/shop/one.py': 'def one():\n    return 1\n\n\ndef unused():\n    return 1\n',
  'py/shop/limit/__init__.py': 'LIMIT = 1\n',
  'py/shop/two.py': 'from .one import one\n\n\ndef two():\n    return one() + 1\n',
  'py/data.txt': '1',
  'py/tests/conftest.py': 'import pytest\n\n\n@pytest.fixture\ndef unit():\n    return 1\n',
  'py/tests/test_two.py': asserting('two() == 1 + unit', 'from shop.two import two', 'unit'),
  'py/tests/test_limit.py': asserting('LIMIT == 1', 'from shop.limit import LIMIT'),
  'py/tests/test_data.py': asserting('open("data.txt").read() == "1"'),
};
const SOURCES: Record<string, string> = { ...JAVASCRIPT, ...PYTHON };
const FILES = {
  'package.json': { type: 'module', workspaces: ['packages/*'], scripts: { test: 'vitest run' } },
  'packages/a/package.json': { name: 'a', type: 'module', exports: './src/index.ts' },
  'packages/b/package.json': { name: 'b', type: 'module', dependencies: { a: '*' } },
  'py/pyproject.toml': '[project]\nname = "shop"\n\n[tool.pytest.ini_options]\n',
  'py/shop/__init__.py': '',
  ...SOURCES,
};

/** `limit/index.ts` becomes `limit.ts`, which shadows it once it is back. */
const movedOf = (file: string): string =>
  file.replace(/(\/index|\/__init__)?(\.[\w.]+)$/, (_, index, end) =>
    index ? end : `-moved${end}`,
  );

const MOVES: Record<string, (repo: Repo, file: string) => unknown> = {
  edit: (repo, file) => repo.write({ [file]: SOURCES[file]?.replace('1', '3') ?? '' }),
  editLast: (repo, file) =>
    repo.write({ [file]: SOURCES[file]?.replace(/1(?=[^1]*$)/, '3') ?? '' }),
  revert: (repo, file) => repo.write({ [file]: SOURCES[file] ?? '' }),
  revertAll: (repo) => repo.write(SOURCES),
  remove: (repo, file) => existsSync(repo.path(file)) && repo.remove(file),
  rename: (repo, file) => {
    if (!existsSync(repo.path(file))) return;
    repo.write({ [movedOf(file)]: repo.read(file) });
    repo.remove(file);
  },
  commit: (repo) => repo.commit(),
  killDaemon: async (repo) => {
    const { running, pid } = await daemonOf(repo);
    if (running && process.kill(pid, 'SIGKILL')) await gone(pid);
  },
};

/** The test files that fail when Vitest and pytest run on their own, with no cache of the project's code. */
async function plainFailures(repo: Repo, bytecode: string): Promise<string[]> {
  const env = terminalEnv({ PYTHONPYCACHEPREFIX: bytecode, NODE_EXTRA_CA_CERTS: '' });
  const run = async (cwd: string, program: string, args: string): Promise<string> =>
    (await execa(program, args.split(' '), { cwd, env, extendEnv: false, reject: false })).stdout;
  rmSync(join(bytecode, repo.root), { recursive: true, force: true });
  const [vitest, pytest] = await Promise.all([
    run(repo.root, 'node', 'node_modules/vitest/vitest.mjs run --reporter=json --no-cache'),
    run(
      repo.path('py'),
      repo.path('.venv/bin/python'),
      '-m pytest -p no:cacheprovider --disable-plugin-autoload --continue-on-collection-errors',
    ),
  ]);
  const { testResults } = JSON.parse(vitest) as { testResults: { name: string; status: string }[] };
  return [
    ...testResults.flatMap(({ name, status }) =>
      status === 'failed' ? name.slice(repo.root.length + 1) : [],
    ),
    ...[...pytest.matchAll(/^(?:FAILED|ERROR) (\S+?\.py)/gm)].map(([, file]) => `py/${file}`),
  ].sort();
}

const movesOn = (files: object) =>
  fc.array(
    fc.tuple(fc.constantFrom(...Object.keys(MOVES)), fc.constantFrom(...Object.keys(files))),
    {
      minLength: 1,
      maxLength: 2,
    },
  );

test('after any edits, reverts, renames, deletions and daemon kills, we fail what a plain run fails', async () => {
  const repo = mixedRepo(FILES);
  repo.git('switch', '--create', 'topic');
  const bytecode = scratch();
  const ways = [
    { flags: [], options: {} },
    { flags: ['--no-daemon'], options: { env: { AFFECTED_CACHE_DIR: scratch() } } },
  ];
  for (const { flags, options } of ways) await repo.run(['--all', ...flags], options);

  const rounds = await fc.sample(fc.tuple(movesOn(JAVASCRIPT), movesOn(PYTHON)), {
    seed: Number(process.env.SEED ?? 38),
    numRuns: Number(process.env.ROUNDS ?? 8),
  });
  const seen = new Set<string>();
  let before: string[] = [];
  for (const [index, round] of rounds.entries()) {
    // The hook comes first, so it takes turns with `run` at meeting a change unprepared.
    const hooked = ways[index % 2]!;
    const hook = (name: string) =>
      repo.hook({ hook_event_name: name }, hooked.flags, hooked.options);
    repo.session = crypto.randomUUID();
    await hook('SessionStart');
    const moves = round.flat();
    for (const [name, file] of moves) await MOVES[name]?.(repo, file);
    const story = `round ${index}: ${moves.join(' ')}`;

    const expected = await plainFailures(repo, bytecode);
    const stop = await hook('Stop');
    // A test that was failing, under whichever name, may or may not fail in a new way.
    const unmoved = (file: string): string => file.replace('-moved', '');
    if (expected.some((file) => !before.map(unmoved).includes(unmoved(file)))) {
      expect(stop.exitCode, `${story} ${stop.stdout}`).toBe(2);
      seen.add('a block');
    } else if (expected.length === 0) {
      expect(stop, story).toMatchObject(SILENT);
      seen.add('a pass');
    }
    for (const { flags, options } of ways) {
      const { failed, status } = await repo.run(flags, options);
      expect(failed, `${story} ${flags}`).toEqual(expected);
      expect(status, `${story} ${flags}`).toBe(expected.length > 0 ? 'failed' : 'passed');
    }
    for (const file of expected) seen.add(file.slice(file.lastIndexOf('.')));
    before = expected;
  }
  expect([...seen].sort()).toEqual(['.py', '.ts', 'a block', 'a pass']);
  await repo.expectUnharmed();
}, 1_800_000);
