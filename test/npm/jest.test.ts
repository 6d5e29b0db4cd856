import { describe, expect, test } from 'vitest';
import { JEST } from '../support/dialects.ts';
import type { Files } from '../support/npm-workspace.ts';
import { Repo } from '../support/repo.ts';
import { linkPrograms, type Runner } from '../support/runners.ts';
import { inFolder, MATH } from './fixtures.ts';

const { testFile } = JEST;
const uses = (name: string, result: number, from = './math') =>
  testFile(`import { ${name} } from '${from}';`, `expect(${name}(2)).toBe(${result});`);
const TYPED_MATH = MATH.replaceAll('(n)', '(n: number)');
const TESTS = { 'double.test.ts': uses('double', 4), 'triple.test.ts': uses('triple', 6) };

function create(files: Files, jest: object = {}, runner: Runner = 'jest30', script = 'jest') {
  return Repo.create(
    {
      'package.json': { name: 'app', scripts: { test: script } },
      'jest.config.js': `module.exports = ${JSON.stringify(jest, null, 2)};\n`,
      ...JEST.files,
      ...files,
    },
    runner,
  );
}

/** Makes each change on its own, and expects just these files to run and fail. */
async function expectFailing(repo: Repo, changes: [Files, string[]][]) {
  await repo.teach();
  for (const [files, failed] of changes) {
    repo.write(files);
    const { ran, tasks } = await repo.run(['-t', 'test']);
    const statuses = tasks.filter(({ cached }) => !cached).map(({ status }) => status);
    expect(ran, JSON.stringify(files)).toEqual(failed);
    expect(statuses, JSON.stringify(tasks)).toEqual(failed.map(() => 'failed'));
    repo.git('reset', '--hard');
    repo.git('clean', '--force', '-d');
  }
}

test('Jest 30 narrows to the function under each transformer, project by project', async () => {
  const transformers = {
    babel: 'babel-jest',
    swc: '@swc/jest',
    ts: ['ts-jest', { tsconfig: { isolatedModules: true } }],
  };
  const dirs = Object.keys(transformers);
  const projects = Object.entries(transformers).map(([dir, transformer]) => ({
    rootDir: dir,
    transform: { '\\.ts$': transformer },
  }));
  const files = dirs.map((dir) =>
    inFolder(dir, { 'math.ts': TYPED_MATH, ...TESTS, ...JEST.files }),
  );
  const broken = dirs.map((dir) => [`${dir}/math.ts`, TYPED_MATH.replace('n * 2', 'n * 20')]);
  await expectFailing(create(Object.assign({}, ...files), { projects }), [
    [Object.fromEntries(broken), dirs.map((dir) => `${dir}/double.test.ts`)],
  ]);
});

test('under ts-jest, a const enum and a type count although their files never load', async () => {
  const declared = (source: string) => `declare const test: any, expect: any;\n${source}`;
  const repo = create(
    {
      'tsconfig.json': { compilerOptions: { types: [], lib: ['es2020'], skipLibCheck: true } },
      'rate.ts': 'export const enum Rate { Normal = 2 }',
      'amount.ts': 'export type Amount = number;',
      'types.ts': `export type { Amount } from './amount';`,
      'math.ts': `import { Rate } from './rate';\nimport type { Amount } from './types';
        export const double = (n: Amount) => n * Rate.Normal;`,
      'double.test.ts': declared(uses('double', 4)),
      'other.test.ts': declared(testFile('export {};', '')),
    },
    { preset: 'ts-jest', maxWorkers: 1 },
  );
  await expectFailing(repo, [
    [{ 'rate.ts': 'export const enum Rate { Normal = 3 }' }, ['double.test.ts']],
    [{ 'amount.ts': 'export type Amount = string;' }, ['double.test.ts']],
  ]);
});

describe.each(['jest29', 'jest30'] as const)('%s', (runner) => {
  test('mocks, snapshots, mapped names, shadowing files and variables are inputs', async () => {
    const repo = create(
      {
        'lib/math/index.ts': MATH,
        'mapped.test.ts': uses('double', 4, '~/math'),
        'price.ts': 'export const price = () => 1;',
        'mocked.test.ts': testFile(
          `import { price } from './price';\njest.mock('./price');`,
          'expect(price()).toBe(undefined);',
        ),
        'snap.test.ts': testFile('', 'expect(1).toMatchSnapshot();'),
        '__snapshots__/snap.test.ts.snap': snapshot(runner, 1),
        'env.test.ts': testFile('', 'expect(process.env.RATE).toBe(undefined);'),
        'node_modules/library/index.js': 'exports.double = (n) => n * 2;',
        'library.test.ts': uses('double', 4, 'library'),
      },
      { moduleNameMapper: { '^~/(.*)': '<rootDir>/lib/$1' } },
      runner,
    );
    await expectFailing(repo, [
      [{ 'price.ts': 'export const price = () => 2;' }, []],
      [{ 'lib/math.ts': 'export const double = () => 0;' }, ['mapped.test.ts']],
      [{ '__snapshots__/snap.test.ts.snap': snapshot(runner, 2) }, ['snap.test.ts']],
    ]);
    expect(await repo.run(['--all'], { env: { RATE: '2' } })).toMatchObject({
      ran: ['env.test.ts'],
      failed: ['env.test.ts'],
    });
    repo.write({
      '__mocks__/library.js': 'exports.double = () => 0;',
      '__mocks__/price.ts': 'export const price = () => 3;',
    });
    expect((await repo.run()).failed).toEqual(['library.test.ts', 'mocked.test.ts']);
  });

  test('narrows to the function in ES modules, under the flags of the script', async () => {
    const script = 'node --experimental-vm-modules node_modules/jest/bin/jest.js -c esm.json';
    const repo = create(
      {
        'package.json': { type: 'module', scripts: { test: script } },
        'esm.json': { transform: {} },
        'math.js': MATH,
        'double.test.js': uses('double', 4, './math.js'),
        'triple.test.js': uses('triple', 6, './math.js'),
      },
      {},
      runner,
    );
    await expectFailing(repo, [
      [{ 'math.js': MATH.replace('n * 2', 'n * 20') }, ['double.test.js']],
      [{ 'math.js': MATH.replace('n * 2', '/(/') }, ['double.test.js', 'triple.test.js']],
    ]);
  });
});

function snapshot(runner: Runner, value: number): string {
  const link =
    runner === 'jest29' ? 'https://goo.gl/fbAQLP' : 'https://jestjs.io/docs/snapshot-testing';
  return `// Jest Snapshot v1, ${link}\n\nexports[\`works 1\`] = \`${value}\`;\n`;
}

test('J3: the config, a Babel plugin and a global set-up count with what they load', async () => {
  const plugin = (value: number) =>
    `module.exports = ({ types }) => ({ visitor: { Identifier(path) {
      if (path.node.name === 'INLINED') path.replaceWith(types.numericLiteral(${value}));
    } } });`;
  const repo = create({
    '.gitignore': 'node_modules\n*.log\n',
    'jest.config.js': `module.exports = { globals: { FACTOR: require('./factor') },
      globalSetup: './up.js', globalTeardown: './down.js' };`,
    'factor.js': 'module.exports = 2;',
    'babel.config.json': { plugins: ['./plugin.js'] },
    'plugin.js': plugin(3),
    'up.js': `module.exports = () => { process.env.PORT = require('./port'); };`,
    'down.js': `module.exports = () => require('fs').appendFileSync('events.log', 'down ');`,
    'port.js': 'module.exports = 5;',
    'a.test.js': testFile('', 'expect(FACTOR * INLINED * process.env.PORT).toBe(30);'),
  });
  await expectFailing(repo, [
    [{ 'factor.js': 'module.exports = 1;' }, ['a.test.js']],
    [{ 'plugin.js': plugin(1) }, ['a.test.js']],
    [{ 'port.js': `throw new Error('no port');` }, ['a.test.js']],
  ]);
  expect(repo.read('events.log')).toBe('down '.repeat(3));
});

test("what a Babel plugin reads counts, whatever Jest's cache holds", async () => {
  const repo = create(
    {
      'babel.config.json': { plugins: ['./inline.js'] },
      'inline.js': `const fs = require('fs');
      let rate, icons;
      module.exports = () => ({ visitor: { StringLiteral({ node }) {
        if (node.value === 'RATE') node.value = rate ??= fs.readFileSync('rate.txt', 'utf8');
        if (node.value === 'FLAG') node.value = fs.statSync('flag.js', { throwIfNoEntry: false }) ? 'on' : 'off';
        if (node.value === 'ICONS') node.value = icons ??= fs.readdirSync('icons').join();
        delete node.extra;
      } } });`,
      'rate.txt': '8',
      'icons/a.js': '',
      'a.test.js': testFile(
        '',
        `expect(['RATE', 'ICONS', process.env.npm_package_name]).toEqual(['8', 'a.js', 'app']);`,
      ),
      'b.test.js': testFile('', `expect(['RATE', 'ICONS', 'FLAG']).toEqual(['8', 'a.js', 'off']);`),
    },
    { maxWorkers: 1 },
  );
  await repo.teach();
  // These footprints come from a new worker, which finds all in Jest's cache.
  await repo.affected(['daemon', 'stop']);
  await repo.run(['--all', '--no-cache']);
  repo.write({ 'flag.js': '' });
  expect(await repo.run()).toMatchObject({ ran: ['b.test.js'], failed: ['b.test.js'] });
  repo.remove('flag.js');
  repo.write({ 'icons/b.js': '' });
  expect((await repo.plan(['--all'])).ran).toEqual(['a.test.js', 'b.test.js']);
  repo.remove('icons/b.js');
  repo.write({ 'rate.txt': '9' });
  expect((await repo.run()).failed).toEqual(['a.test.js', 'b.test.js']);
});

test('each way for a file to end is told apart, and nothing is written', async () => {
  const repo = create({
    'math.ts': 'export function half(n) {\n  return n.toFixed();\n}\n',
    'diff.test.ts': testFile('', 'expect({ a: 1, b: 2 }).toEqual({ a: 1, b: 3 });'),
    'throws.test.ts': testFile(`import { half } from './math';`, 'half();'),
    'empty.test.ts': '',
    'obsolete.test.ts': testFile('', ''),
    '__snapshots__/obsolete.test.ts.snap': snapshot('jest30', 1),
    'exits.test.ts': testFile('', 'process.exit(0);'),
    'focused.test.ts': `test.only('a', () => {});\ntest('b', () => {});`,
    'skipped.test.ts': `test.skip('a', () => {});`,
    'new.test.ts': testFile('', 'expect(1).toMatchSnapshot();\nexpect(2).toMatchInlineSnapshot();'),
  });
  const { tasks, failed, unverified } = await repo.run(['--all']);
  expect(failed).toEqual([
    'diff.test.ts',
    'empty.test.ts',
    'exits.test.ts',
    'obsolete.test.ts',
    'throws.test.ts',
  ]);
  expect(unverified).toEqual(['focused.test.ts', 'new.test.ts']);
  const failureIn = (file: string) => tasks.find((task) => task.file === file)?.failures[0];
  expect(failureIn('diff.test.ts')?.message).toContain('- "b": 3,\n+ "b": 2,');
  expect(failureIn('throws.test.ts')).toMatchObject({
    name: 'works',
    line: 4,
    message: expect.stringMatching(/^TypeError: .*toFixed'\)$/),
    frame: expect.stringContaining('math.ts:2'),
  });
  expect(failureIn('exits.test.ts')?.message).toContain('process.exit called');
  expect(repo.git('status', '--porcelain')).toBe('');
});

test('a worker is replaced once its memory has grown or a test left a server behind', async () => {
  const logs = `require('fs').appendFileSync('pids.log', process.pid + '\\n');`;
  const serves = `await new Promise((done) => require('net').createServer().listen(0, '127.0.0.1', done).unref());`;
  const files = { '.gitignore': 'node_modules\n*.log\n', 'a.test.js': testFile('', logs) };
  const workersAfterTwoRuns = async (repo: Repo) => {
    await repo.teach();
    expect(await repo.run(['--all', '--no-cache'])).toMatchObject({ status: 'passed' });
    return new Set(repo.read('pids.log').trim().split('\n')).size;
  };
  const repo = create(files, { maxWorkers: 1 });
  expect(await workersAfterTwoRuns(repo)).toBe(1);
  repo.remove('pids.log');
  repo.write({ 'a.test.js': testFile('', logs + serves) });
  expect(await workersAfterTwoRuns(repo)).toBe(2);
  repo.remove('pids.log');
  repo.write({ ...files, 'jest.config.js': `module.exports = { workerIdleMemoryLimit: '1MB' };` });
  expect(await workersAfterTwoRuns(repo)).toBe(2);
});

test('G5: a coverage gate does not fail a subset, and runs when asked for', async () => {
  const repo = create(
    { '.gitignore': 'node_modules\ncoverage\n', 'math.ts': MATH, 'a.test.ts': uses('double', 4) },
    { coverageThreshold: { global: { functions: 100 } } },
    'jest29',
    'jest --coverage',
  );
  linkPrograms(repo.root, 'jest29');
  const { exitCode, tasks } = await repo.run(['a.test.ts', 'math.ts']);
  expect(exitCode).toBe(0);
  expect(tasks.map(({ kind, status }) => `${kind} ${status}`).sort()).toEqual([
    'coverage excluded',
    'test passed',
  ]);
  expect((await repo.run(['--all', '-t', 'coverage'])).tasks).toMatchObject([
    { status: 'failed', failures: [{ message: expect.stringContaining('threshold') }] },
  ]);
  repo.remove('a.test.ts');
  expect(await repo.run()).toMatchObject({ exitCode: 3, unverified: ['app'] });
});

test('a broken config is named with its file and line', async () => {
  const repo = create({ 'a.test.js': testFile('', '') });
  for (const text of [
    'module.exports = {\n  a: 1 1,\n};',
    `const a = 1;\nthrow new Error('no');`,
    `module.exports = {\n  setupFiles: ['./absent.js'],\n};`,
  ]) {
    repo.write({ 'jest.config.js': text });
    expect((await repo.run()).tasks, text).toMatchObject([
      { status: 'failed', failures: [{ file: 'jest.config.js', line: 2 }] },
    ]);
  }
});

test('a version that is not supported runs through the script', async () => {
  const repo = Repo.create(
    {
      'package.json': { name: 'app', scripts: { test: 'jest --watchAll' } },
      'a.test.js': testFile('', 'expect(1).toBe(2);'),
    },
    'jest28',
  );
  linkPrograms(repo.root, 'jest28');
  expect((await repo.run(['--all'])).tasks).toMatchObject([
    {
      module: 'app',
      status: 'failed',
      failures: [{ message: expect.stringContaining('Received: 1') }],
    },
  ]);
});
