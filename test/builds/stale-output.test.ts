import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { buildScriptOf } from '../../adapters/npm/src/builds/script.ts';
import { config, doubles, manifest, MATH, member, testFile, workspace } from '../npm/fixtures.ts';
import { Repo } from '../support/repo.ts';
import {
  app,
  built,
  builtIn,
  COMMON,
  COPY,
  DOUBLE_TEST,
  libAndApp,
  OUTPUT,
  SOURCE,
  TRIPLE_TEST,
  withRoot,
} from './fixtures.ts';

test('a build runs again when its output goes, but not for a test file', async () => {
  const repo = Repo.create(libAndApp({ 'packages/lib/src/own.test.js': testFile('', '') }));
  await repo.teach();
  repo.replace('packages/lib/src/own.test.js', 'works', 'still works');
  expect(builtIn(await repo.run(['--all']))).toEqual([]);

  repo.remove('packages/lib/dist');
  expect(await repo.run(['--all', '-t', 'build'])).toMatchObject({
    status: 'passed',
    ran: ['lib'],
  });
  expect(await repo.run(['--all'])).toMatchObject({ status: 'passed', ran: [] });
});

test('J5: a failed build is the failure, and its tests are not verified', async () => {
  const repo = Repo.create(libAndApp({ [OUTPUT]: MATH }));
  repo.write({ [SOURCE]: `${MATH}// BROKEN\n` });
  const verdict = await repo.run();
  expect(verdict).toMatchObject({ failed: ['lib'], unverified: [DOUBLE_TEST, TRIPLE_TEST] });
  expect(verdict.tasks[0]?.failures[0]?.message).toContain('cannot compile');
});

test('builds run in dependency order, despite a cycle through a development dependency', async () => {
  const inline = `node -e "fs.cpSync('../lib/dist', 'dist', { recursive: true })"`;
  const repo = Repo.create(
    libAndApp({
      ...built('lib', MATH, { devDependencies: { bundle: 'workspace:*' } }),
      ...built('bundle', '', {
        scripts: { build: inline },
        dependencies: { math: 'workspace:lib@*' },
      }),
      ...app('bundle'),
      [OUTPUT]: MATH,
      'packages/bundle/dist/index.js': MATH,
    }),
  );
  repo.replace(SOURCE, 'n * 2', 'n * 20');
  const verdict = await repo.run();
  expect([verdict.failed, builtIn(verdict)]).toEqual([[DOUBLE_TEST], ['lib', 'bundle']]);
});

test('a package that an export condition resolves to its source is not built', async () => {
  const exports = { source: './src/index.js', default: './dist/index.js' };
  const repo = Repo.create(
    libAndApp({
      ...built('lib', MATH, { exports }),
      'vitest.config.ts': config({}, { ssr: { resolve: { conditions: ['source'] } } }),
    }),
  );
  repo.replace(SOURCE, 'n * 2', 'n * 20');
  const verdict = await repo.run();
  expect([verdict.failed, builtIn(verdict)]).toEqual([[DOUBLE_TEST], []]);
});

test('J5: a test that spawns a program gets the builds of all that the program loads', async () => {
  const repo = Repo.create(
    workspace({
      ...COMMON,
      ...built('lib', MATH),
      ...built('cli', "import { double } from 'lib';\nconsole.log(String(double(2)));\n", {
        dependencies: { lib: '*' },
        exports: undefined,
      }),
      'packages/cli/bin.js': "import './dist/index.js';\n",
      'packages/cli/cli.test.js': testFile(
        "import { execFileSync } from 'node:child_process';",
        "expect(String(execFileSync('node', [import.meta.dirname + '/bin.js']))).toBe('4\\n');",
      ),
    }),
  );
  await repo.teach();
  repo.replace(SOURCE, 'n * 2', 'n * 20');
  expect((await repo.run()).failed).toEqual(['packages/cli/cli.test.js']);
});

test("the root's build serves packages that have none, and leaves out its fixer", async () => {
  const files = libAndApp({
    ...built('lib', MATH, { scripts: {} }),
    [OUTPUT]: MATH,
  });
  const scripts = {
    test: 'vitest run',
    lint: 'eslint --fix .',
    prebuild: 'npm run lint',
    build: `cd packages/lib && ${COPY}`,
  };
  const repo = Repo.create(withRoot({ scripts }, files));
  repo.replace(SOURCE, 'n * 2', 'n * 20');
  const verdict = await repo.run();
  expect([verdict.failed, builtIn(verdict)]).toEqual([[DOUBLE_TEST], ['root']]);
});

test("a root's build that leaves a member's output stale gives no pass", async () => {
  const files = libAndApp({ ...built('lib', MATH, { scripts: {} }), [OUTPUT]: MATH });
  const repo = Repo.create(withRoot({ scripts: { test: 'vitest run', build: 'ls' } }, files));
  repo.replace(SOURCE, 'n * 2', 'n * 20');
  const { status, tasks } = await repo.run();
  expect(status).toBe('unverified');
  expect(JSON.stringify(tasks)).toContain('left the output of lib older than its source');
});

test("another package's ignored code is its output, though nothing names it", async () => {
  const repo = Repo.create(
    workspace({
      '.gitignore': 'node_modules\nmade\n',
      ...built('lib', MATH, { exports: undefined, scripts: { build: 'cp src/index.js made' } }),
      'packages/lib/made/index.js': MATH,
      ...member('app', { 'double.test.js': doubles('../lib/made/index.js') }),
    }),
  );
  repo.replace(SOURCE, 'n * 2', 'n * 20');
  expect((await repo.run()).failed).toEqual([DOUBLE_TEST]);
});

test('a `test` script that builds first does so for missing ignored code, not for a wrong import', async () => {
  const scripts = {
    build: 'mkdir -p made && cp math.js made',
    test: 'npm run build && vitest run',
  };
  const repo = Repo.create({
    'package.json': manifest('app', { scripts }),
    '.gitignore': 'node_modules\nmade\n',
    'math.js': MATH,
    'double.test.js': doubles('./maths.js'),
  });
  const wrong = await repo.run(['--all']);
  expect([wrong.failed, builtIn(wrong)]).toEqual([['double.test.js'], []]);
  repo.replace('double.test.js', './maths.js', './made/math.js');
  const missing = await repo.run();
  expect([missing.status, builtIn(missing)]).toEqual(['passed', ['app']]);
});

test('a test file that runs in its built form is built again', async () => {
  const scripts = { build: COPY, test: 'node dist/own.test.js' };
  const own = 'packages/lib/src/own.test.js';
  const files = workspace({ ...COMMON, ...built('lib', MATH, { scripts }), [own]: '' });
  const repo = Repo.create(
    withRoot({ scripts: { test: 'npm test -ws' }, devDependencies: {} }, files),
  );
  repo.remove('vitest.config.ts');
  await repo.teach();
  repo.write({ [own]: 'process.exit(1);' });
  expect((await repo.run()).failed).toEqual(['lib']);
});

test.each([
  ['prisma generate && prisma migrate deploy && next build', 'prisma generate && next build'],
  ['rm -rf dist node_modules && tsup && git add dist && npm publish', 'tsup'],
  ['rollup -c -w && docker build . && gh-pages -d dist', 'rollup -c'],
  ['npm run build -w packages/vite', undefined],
])('the build `%s` runs as `%s`', (build, pruned) => {
  expect(buildScriptOf({ build }, 'build', false)).toEqual({ lines: expect.any(Array), pruned });
});

test('a `pre` or `post` script that forgives its own failure does not hide that of the build', () => {
  const scripts = {
    prebuild: 'false || exit 0',
    build: 'eslint . && exit 7',
    postbuild: 'false || true',
  };
  const { pruned = '' } = buildScriptOf(scripts, 'build', false);
  expect(spawnSync('sh', ['-c', pruned]).status).toBe(7);
});

test('committed output is rebuilt too, by a build that also rewrites a source file', async () => {
  const stamp = `node -e "fs.writeFileSync('src/version.js', '')"`;
  const repo = Repo.create(
    libAndApp({
      ...built('lib', MATH, { scripts: { prebuild: stamp, build: COPY } }),
      '.gitignore': 'node_modules\n',
      'packages/lib/src/version.js': '',
      [OUTPUT]: MATH,
    }),
  );
  repo.replace(SOURCE, 'n * 2', 'n * 20');
  expect(await repo.run()).toMatchObject({ failed: [DOUBLE_TEST], unverified: [] });
  expect(builtIn(await repo.run())).toEqual([]);
});

test('a config that imports a built package gets that build first', async () => {
  const repo = Repo.create(
    workspace({
      ...COMMON,
      ...built('preset', 'export default { test: { globals: true } };\n'),
      ...member('app', { 'globals.test.js': "test('works', () => {});\n" }),
      'vitest.config.ts': "export { default } from 'preset';\n",
    }),
  );
  const verdict = await repo.run(['--all']);
  expect([verdict.status, builtIn(verdict)]).toEqual(['passed', ['preset']]);
});

test('a configured command gets the builds of its dependencies', async () => {
  const check = "import('lib').then(({ double }) => assert.equal(double(2), 4))";
  const repo = Repo.create(
    libAndApp({
      'affected.config.json': { modules: { app: { command: ['node', '-e', check] } } },
      [OUTPUT]: MATH,
    }),
  );
  repo.replace(SOURCE, 'n * 2', 'n * 20');
  expect((await repo.run()).failed).toEqual(['app']);
});

test.each([
  ['node -e "require(\'bundler\')"', 'bundler is not installed'],
  [`tidy --fix src; ${COPY}`, 'its build also runs "tidy --fix src"'],
])('the build `%s` leaves its tests not verified', async (build, reason) => {
  const lib = built('lib', MATH, { scripts: { build }, devDependencies: { bundler: '*' } });
  const { status, tasks } = await Repo.create(libAndApp(lib)).run(['--all']);
  expect(status).toBe('unverified');
  expect(tasks.find(({ file }) => file === DOUBLE_TEST)?.reason).toContain(reason);
});
