import { chmodSync, existsSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { linkPrograms } from '../support/runners.ts';
import { Repo } from '../support/repo.ts';
import {
  APP_TEST,
  config,
  doubles,
  LIB,
  inFolder,
  libAndApp,
  manifest,
  MATH,
  member,
  single,
  testFile,
  VERSIONS,
  workspace,
} from './fixtures.ts';

describe.each(VERSIONS)('%s', (runner) => {
  test('only a file that ran whole and clean is a pass, and no snapshot is written', async () => {
    const failing = {
      'hook.test.ts': testFile(
        `import { afterAll } from 'vitest'; afterAll(() => { throw new Error('late'); });`,
        '',
      ),
      'import.test.ts': doubles('./missing'),
      'rejection.test.ts': testFile(
        '',
        `Promise.reject(new Error('stray')); await new Promise(setImmediate);`,
      ),
    };
    const unverified = {
      'new-file-snapshot.test.ts': testFile('', `await expect('a').toMatchFileSnapshot('a.txt');`),
      'new-inline-snapshot.test.ts': testFile('', 'expect(1).toMatchInlineSnapshot();'),
      'new-snapshot.test.ts': testFile('', 'expect(1).toMatchSnapshot();'),
      'only-option.test.ts': testFile(
        `test('focus', { only: true }, () => {});`,
        'expect(1).toBe(2);',
      ),
      'only.test.ts': testFile(
        `for (const n of [1]) test.only('focus', () => {});`,
        'expect(1).toBe(2);',
      ),
    };
    const skips = testFile(`// Never commit test.only(...)\ntest.skip('later', () => {});`, '');
    const repo = Repo.create(single({ ...failing, ...unverified, 'skips.test.ts': skips }), runner);
    const verdict = await repo.run(['--all']);
    expect(verdict, JSON.stringify(verdict.tasks)).toMatchObject({
      failed: Object.keys(failing),
      unverified: Object.keys(unverified),
    });
    expect(repo.git('status', '--porcelain')).toBe('');
    expect((await repo.plan(['--all'])).ran).toEqual(
      Object.keys({ ...failing, ...unverified }).sort(),
    );
  });

  test('a crashed worker is no pass, and the other files still get their verdict', async () => {
    const repo = Repo.create(
      single({
        'vitest.config.ts': config({ fileParallelism: false }),
        'a-crash.test.ts': testFile('', `process.kill(process.pid, 'SIGKILL');`),
        'a-fault.test.ts': testFile('', `process.reallyExit(7);`),
        'b-fails.test.ts': testFile('', 'expect(1).toBe(2);'),
        'c-passes.test.ts': testFile('', ''),
      }),
      runner,
    );
    const { tasks } = await repo.run(['--all']);
    expect(
      Object.fromEntries(tasks.map(({ file, status }) => [file, status])),
      JSON.stringify(tasks),
    ).toEqual({
      'a-crash.test.ts': 'unverified',
      // Vitest 3 goes down with its worker.
      'a-fault.test.ts': runner === 'vitest3' ? 'unverified' : 'failed',
      'b-fails.test.ts': 'failed',
      'c-passes.test.ts': 'passed',
    });
  });

  test('a warm runner sees a tsconfig edit, also through extends, and a failed import mended', async () => {
    const base = (useDefineForClassFields: boolean): object => ({
      compilerOptions: { target: 'es2022', useDefineForClassFields },
    });
    const repo = Repo.create(
      single({
        'tsconfig.json': { extends: './configs/base.json' },
        'configs/base.json': base(false),
        'box.ts': 'export class Box { size?: number; }',
        'box.test.ts': testFile(
          `import { Box } from './box';`,
          'expect(Object.keys(new Box())).toEqual([]);',
        ),
      }),
      runner,
    );
    await repo.teach();
    repo.write({ 'configs/base.json': base(true) });
    expect((await repo.run()).failed).toEqual(['box.test.ts']);
    repo.write({ 'tsconfig.json': base(false), 'math.test.ts': doubles('./math') });
    expect((await repo.run()).failed).toEqual(['math.test.ts']);
    repo.write({ 'math.ts': MATH });
    expect(await repo.run()).toMatchObject({ ran: ['math.test.ts'], status: 'passed' });
  });
});

test("another package's build output is not verified, stale or absent", async () => {
  const repo = Repo.create(
    workspace({
      ...libAndApp(),
      '.gitignore': 'node_modules\ndist\n',
      'packages/lib/package.json': manifest('lib', { exports: './dist/index.js' }),
      'packages/lib/dist/index.js': MATH,
    }),
  );
  repo.replace(LIB, 'n * 2', 'n * 20');
  const stale = await repo.run();
  repo.remove('packages/lib/dist');
  for (const verdict of [stale, await repo.run()]) {
    expect(verdict).toMatchObject({ unverified: [APP_TEST], failed: [], exitCode: 3 });
    expect(verdict.tasks.find(({ file }) => file === APP_TEST)?.reason).toContain(
      'build output of lib',
    );
  }
});

test('what is declared but not installed is not verified; what is not declared fails', async () => {
  const files = workspace(
    member(
      'app',
      { 'declared.test.ts': doubles('left-out'), 'typo.test.ts': doubles('lfet-out') },
      { dependencies: { 'left-out': '1' } },
    ),
  );
  const repo = Repo.create(files, null);
  const { tasks, exitCode } = await repo.run(['--all']);
  expect(exitCode).toBe(3);
  expect(tasks[0]?.reason).toContain('Vitest is not installed');
  repo.install(files);
  expect(await repo.run(['--all'])).toMatchObject({
    unverified: ['packages/app/declared.test.ts'],
    failed: ['packages/app/typo.test.ts'],
  });
});

test('a broken config or manifest is a failure that names the file', async () => {
  const files = workspace(libAndApp());
  const repo = Repo.create(files);
  await repo.teach();
  for (const [file, text] of [
    ['vitest.config.ts', 'export default {'],
    ['vitest.config.ts', `throw new Error('no');`],
    ['packages/lib/package.json', '{ "name": '],
    ['package.json', '{ "name": '],
  ] as const) {
    repo.write({ [file]: text });
    const { exitCode, stdout } = await repo.affected(['run', file]);
    expect(exitCode, stdout).toBe(1);
    expect(stdout.replace(/.*(after the edit|Rerun).*/g, '')).toContain(file);
    repo.write({ [file]: files[file] ?? '' });
  }
  expect(await repo.run(['--all'])).toMatchObject({ ran: [], status: 'passed' });
});

test.each(['plugins', 'browser5'] as const)(
  'a browser project is excluded, and never started (%s)',
  async (runner) => {
    const repo = Repo.create(
      single({
        'browser.sh': '#!/bin/sh\ntouch "$0.started"\n',
        'vitest.config.ts': `import { playwright } from '@vitest/browser-playwright';
        const provider = playwright({ launchOptions: { executablePath: import.meta.dirname + '/browser.sh' } });
        const browser = { enabled: true, provider, instances: [{ browser: 'chromium' }] };
        export default { test: { projects: [
          { test: { name: 'unit', include: ['unit.test.ts'] } },
          { test: { name: 'page', include: ['page.test.ts'], browser } },
        ] } };`,
        'unit.test.ts': testFile('', ''),
        'page.test.ts': testFile('', 'expect(1).toBe(2);'),
      }),
      runner,
    );
    chmodSync(repo.path('browser.sh'), 0o755);
    const { tasks, exitCode } = await repo.run(['--all']);
    expect(
      Object.fromEntries(tasks.map(({ file, status }) => [file, status])),
      JSON.stringify(tasks),
    ).toEqual({ 'unit.test.ts': 'passed', 'page.test.ts': 'excluded' });
    expect(exitCode).toBe(0);
    await repo.affected(['daemon', 'stop']);
    expect(existsSync(repo.path('browser.sh.started'))).toBe(false);
  },
);

test("a test script's flags and variables hold; one that is no single Vitest run runs whole", async () => {
  const script = (test: string): object => ({ scripts: { test } });
  const failing = { 'a.test.ts': testFile('', 'expect(1).toBe(2);') };
  const repo = Repo.create({
    'package.json': manifest('root', { workspaces: ['packages/*'] }),
    ...member(
      'flags',
      {
        ...failing,
        'unit.config.ts': config({ include: ['*.check.ts'] }),
        'a.check.ts': testFile('', `expect(process.env.MODE_OF_TEST).toBe('unit');`),
      },
      script('MODE_OF_TEST=unit vitest run -c unit.config.ts'),
    ),
    ...member('moves', inFolder('tests', failing), script('cd tests && vitest run --root .')),
  });
  linkPrograms(repo.root, 'vitest4');
  expect(await repo.run(['--all'])).toMatchObject({
    ran: ['moves', 'packages/flags/a.check.ts'],
    failed: ['moves'],
  });
});

test('a global set-up that throws fails its tests', async () => {
  const repo = Repo.create(
    single({
      'vitest.config.ts': config({ globalSetup: './global.ts' }),
      'global.ts': `export default () => { throw new Error('no database'); };`,
      'a.test.ts': testFile('', ''),
    }),
  );
  const { tasks } = await repo.run(['--all']);
  expect(tasks).toMatchObject([{ status: 'failed', failures: [{ message: 'no database' }] }]);
  repo.write({ 'global.ts': 'export default () => {};' });
  expect(await repo.run()).toMatchObject({ ran: ['a.test.ts'], status: 'passed' });
});

test("an edit in a package that only the root's script tests is not verified while that is not installed", async () => {
  const repo = Repo.create({
    'package.json': { name: 'root', workspaces: ['packages/*'], scripts: { test: 'mocha' } },
    'packages/a/package.json': { name: 'a' },
    'packages/a/index.js': 'module.exports = 1;\n',
  });
  expect(await repo.run(['packages/a/index.js'])).toMatchObject({
    exitCode: 3,
    unverified: ['root'],
  });
});

test('a deleted file that tests mock or import fails them, under a root config too', async () => {
  const repo = Repo.create({
    'package.json': manifest('root', {
      workspaces: ['packages/*'],
      scripts: { test: 'vitest run' },
    }),
    ...member('a', {
      'src/gone.ts': 'export const N = 1;\n',
      'src/user.ts': `export { N } from './gone.ts';\n`,
      'a.test.ts': testFile(`import { N } from './src/user.ts';`, 'expect(N).toBe(1);'),
      'b.test.ts': testFile(
        `import { N } from './src/gone.ts';\nvi.mock('./src/gone.ts');`,
        'expect(N).toBe(1);',
      ),
    }),
  });
  await repo.teach();
  repo.remove('packages/a/src/gone.ts');
  expect((await repo.run()).failed).toEqual(['packages/a/a.test.ts', 'packages/a/b.test.ts']);
});
