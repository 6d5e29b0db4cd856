import { existsSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import {
  config,
  doubles,
  inFolder,
  manifest,
  MATH,
  member,
  testFile,
  triples,
} from '../npm/fixtures.ts';
import type { Files } from '../support/npm-workspace.ts';
import { Repo } from '../support/repo.ts';
import { runnerFolder } from '../support/runners.ts';
import { builtIn, COMMON, libAndApp, link } from './fixtures.ts';
import nxFolder from './install.ts';

const GENERATE = `node -e "fs.mkdirSync('generated', { recursive: true }); fs.copyFileSync('rate.txt', 'generated/rate.txt')"`;
const IGNORED = 'node_modules\ndist\ngenerated\n';

const expectsRate = (path: string): string =>
  testFile(
    "import fs from 'node:fs';",
    `expect(fs.readFileSync(new URL('${path}', import.meta.url), 'utf8')).toBe('8');`,
  );

function nxWorkspace(files: Files): Repo {
  const repo = Repo.create({
    ...COMMON,
    '.gitignore': IGNORED,
    'package.json': manifest('root', { devDependencies: { nx: '*', vitest: '*' } }),
    'nx.json': { targetDefaults: { test: { dependsOn: ['^generate'] } } },
    ...files,
  });
  for (const name of ['nx', '@nx/devkit']) link(repo, name, nxFolder());
  return repo;
}

test('Nx gives the projects, their implicit dependencies and their targets', async () => {
  const test = { command: 'vitest run -c unit.config.js', options: { cwd: '{projectRoot}' } };
  const generate = {
    command: GENERATE,
    options: { cwd: '{projectRoot}' },
    outputs: ['{projectRoot}/generated'],
  };
  const repo = nxWorkspace({
    ...inFolder('libs/rates', {
      'project.json': { name: 'rates', targets: { generate } },
      'rate.txt': '8',
    }),
    ...inFolder('apps/shop', {
      'project.json': { name: 'shop', implicitDependencies: ['rates'], targets: { test } },
      'unit.config.js': config({ include: ['*.unit.js'] }),
      'math.js': MATH,
      'double.unit.js': doubles('./math.js'),
      'triple.unit.js': triples('./math.js'),
      // No scan of the imports could find this path.
      'rate.unit.js': expectsRate("' + '..' + '/../libs/rates/generated/rate.txt"),
    }),
  });
  await repo.teach();
  expect(existsSync(repo.path('.nx'))).toBe(false);

  repo.replace('apps/shop/math.js', 'n * 3', 'n + n + n');
  expect(await repo.run()).toMatchObject({ status: 'passed', ran: ['apps/shop/triple.unit.js'] });
  repo.commit();

  repo.write({ 'libs/rates/rate.txt': '9' });
  const verdict = await repo.run();
  expect([verdict.failed, builtIn(verdict)]).toEqual([['apps/shop/rate.unit.js'], ['rates']]);

  repo.write({ 'libs/rates/project.json': '{\n  "name": "rates"\n  "targets": {}\n}\n' });
  const broken = await repo.run();
  expect(broken.status).not.toBe('passed');
  expect(JSON.stringify(broken.tasks)).toContain('libs/rates/project.json:3 is not valid JSON');
});

test("Nx's executors select by test file, from the root and with its `.env` files", async () => {
  const check = `expect([require('node:fs').existsSync('nx.json'), process.env.RATE]).toEqual([true, '8']);`;
  const project = (name: string, executor: string, options: object): object => ({
    name,
    targets: { test: { executor, options }, ship: { command: 'exit 1', dependsOn: ['^ship'] } },
  });
  const repo = nxWorkspace({
    '.gitignore': `${IGNORED}.env*\n`,
    '.env': 'RATE=7\n',
    '.env.test': '\uFEFFRATE=8\r\n',
    'jest.config.js': 'export default async () => ({ projects: await getJestProjectsAsync() });',
    ...inFolder('libs/v', {
      'project.json': project('v', '@nx/vitest:test', { configFile: 'libs/v/unit.js' }),
      'unit.js': config({ include: ['*.unit.js'] }),
      'a.unit.js': testFile('', check),
    }),
    ...inFolder('libs/j', {
      'project.json': project('j', '@nx/jest:jest', { jestConfig: 'libs/j/unit.json' }),
      'unit.json': { testMatch: ['**/*.unit.cjs'], transform: {} },
      'a.unit.cjs': `test('works', () => { ${check} JSON.parse(process.env.TS_NODE_COMPILER_OPTIONS); });`,
    }),
  });
  symlinkSync(join(runnerFolder('jest30'), 'node_modules/jest'), repo.path('node_modules/jest'));
  const tests = ['libs/j/a.unit.cjs', 'libs/v/a.unit.js'];
  expect(await repo.run(['--all'])).toMatchObject({ status: 'passed', ran: tests });
  // A target that no test or build depends on is no build.
  expect((await repo.plan(['--all', '-t', 'build'])).tasks).toEqual([]);
  repo.write({ '.env.test': 'RATE=9\n' });
  expect((await repo.plan(['--all'])).ran).toEqual(tests);
});

test('`dependsOn` in turbo.json runs a generator, also after an edit is undone', async () => {
  const repo = Repo.create(
    libAndApp({
      '.gitignore': IGNORED,
      'turbo.json':
        '\uFEFF{\r\n// No outputs are declared.\r\n"tasks": { "generate": {}, "build": { "dependsOn": ["generate"] }, "test": { "dependsOn": ["^build"] } } }',
      ...member(
        'shop',
        {
          'turbo.json': {
            extends: ['//'],
            tasks: { test: { dependsOn: ['generate', 'lint'] }, lint: {} },
          },
          'rate.txt': '8',
          'rate.test.js': expectsRate('generated/rate.txt'),
        },
        { scripts: { generate: GENERATE, lint: 'exit 1', build: 'grep 9 generated/rate.txt' } },
      ),
    }),
  );
  await repo.teach();
  repo.write({ 'packages/shop/rate.txt': '9' });
  expect((await repo.run(['-t', 'build'])).status).toBe('passed');
  expect((await repo.run()).failed).toEqual(['packages/shop/rate.test.js']);
  repo.write({ 'packages/shop/rate.txt': '8' });
  const undone = await repo.run(['--all']);
  expect([undone.status, builtIn(undone)]).toEqual(['passed', ['shop']]);
});

test('an Nx target that no runner can take over runs whole, unless it needs a browser or Nx is gone', async () => {
  const repo = nxWorkspace({
    'apps/web/project.json': { name: 'web', targets: { test: { command: 'karma start' } } },
    ...inFolder('libs/rates', {
      'project.json': {
        name: 'rates',
        targets: { test: { command: 'node {projectRoot}/check.cjs' } },
      },
      'check.cjs': "require('node:assert').equal(require('./rate.json'), 8);\n",
      'rate.json': '9',
    }),
  });
  const { failed, tasks } = await repo.run(['--all']);
  expect(failed).toEqual(['rates']);
  expect(tasks.find(({ module }) => module === 'web')?.status).toBe('excluded');
  expect(tasks.find(({ module }) => module === 'rates')?.failures[0]?.message).toContain('9 == 8');

  repo.remove('node_modules/nx');
  const withoutNx = await repo.run(['--all']);
  expect(withoutNx.status).toBe('unverified');
  expect(withoutNx.tasks).toContainEqual(
    expect.objectContaining({
      status: 'unverified',
      reason: 'Nx is not installed; install the dependencies',
    }),
  );
});
