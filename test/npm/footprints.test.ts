import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { describe, expect, onTestFinished, test } from 'vitest';
import type { Files } from '../support/npm-workspace.ts';
import { Repo } from '../support/repo.ts';
import {
  APP_TEST,
  config,
  doubles,
  inFolder,
  LIB_TEST,
  libAndApp,
  MATH,
  member,
  single,
  testFile,
  VERSIONS,
  workspace,
} from './fixtures.ts';
import { CODE_CASES, DISK_CASES, J4_CASES, SHAPE_CASES, type Case } from './footprint-cases.ts';

/** One package for each case, so that no edit can select another's test, and one that must stay cached. */
function casesIn(cases: Record<string, Case>): { files: Files; edits: Files; tests: string[] } {
  const files = workspace({
    ...member('bystander', { 'index.ts': MATH, 'index.test.ts': doubles('./index') }),
    ...member('other', { 'data.json': [1] }),
    'README.md': 'One',
  });
  const edits: Files = {};
  for (const [name, one] of Object.entries(cases)) {
    Object.assign(files, member(name, one.files));
    Object.assign(edits, inFolder(`packages/${name}`, one.edit));
  }
  return {
    files,
    edits,
    tests: Object.keys(cases)
      .map((name) => `packages/${name}/case.test.ts`)
      .sort(),
  };
}

describe.each(VERSIONS)('%s', (runner) => {
  test('J4 and its kin: a warm cache catches each indirect edit, and runs nothing else', async () => {
    // Some are recorded below Vitest, so one version stands for all.
    const cases = {
      ...CODE_CASES,
      ...J4_CASES,
      ...(runner === 'vitest4' && { ...SHAPE_CASES, ...DISK_CASES }),
    };
    const { files, edits, tests } = casesIn(cases);
    const repo = Repo.create(files, runner);
    await repo.teach();
    repo.write({
      'README.md': 'Two',
      'packages/bystander/README.md': 'New',
      'packages/bystander/unused.ts': MATH,
      ...member('other', { 'data.json': [2], 'more.json': [] }, { description: 'Changed' }),
    });
    expect((await repo.plan(['--all'])).ran).toEqual([]);
    repo.write(edits);
    expect(await repo.run()).toMatchObject({ ran: tests, failed: tests });
  });

  test('a variable counts only for the tests that read it', async () => {
    const repo = Repo.create(
      single({
        'meta.test.ts': testFile('', `expect(import.meta.env.SHOP_META).toBeUndefined();`),
        'process.test.ts': testFile('', `expect(process.env.SHOP_MODE).toBeUndefined();`),
        'environment.ts': `export default { name: 'own', transformMode: 'ssr', viteEnvironment: 'ssr',
          setup(global) { global.region = process.env.SHOP_REGION; return { teardown() {} }; } };`,
        'vitest.config.ts': config({ environment: './environment.ts' }),
        'neither.test.ts': testFile('', 'expect(1).toBe(1);'),
      }),
      runner,
    );
    await repo.teach();
    const ranWith = async (name: string): Promise<string[]> =>
      (await repo.plan([], { env: { [name]: '1' } })).ran;
    expect(await ranWith('SHOP_META')).toEqual(['meta.test.ts']);
    expect(await ranWith('SHOP_REGION')).toHaveLength(3);
    expect(await ranWith('SHOP_MODE')).toEqual(['process.test.ts']);
  });
});

test('J4: an empty cache catches what is loaded without a literal import', async () => {
  const { files, edits, tests } = casesIn(J4_CASES);
  const repo = Repo.create(files);
  repo.write(edits);
  expect(await repo.run()).toMatchObject({ ran: tests, failed: tests });
});

test('a caught import of a file that does not compile runs again once it does', async () => {
  const repo = Repo.create(
    single({
      'broken.ts': 'export default (;',
      'caught.test.ts': testFile('', `await expect(import('./broken')).rejects.toThrow();`),
    }),
  );
  await repo.teach();
  repo.write({ 'broken.ts': 'export default 1;' });
  expect((await repo.run()).failed).toEqual(['caught.test.ts']);
});

test('an import that a package refused runs again when its manifest or entry changes', async () => {
  const repo = Repo.create(
    workspace({
      ...libAndApp(),
      'packages/app/private.test.ts': testFile(
        `const name = 'lib/private';`,
        'await expect(import(name)).rejects.toThrow();',
      ),
    }),
  );
  await repo.teach();
  const exports = { '.': './next.ts', './private': './index.ts' };
  repo.write(member('lib', {}, { exports }));
  expect((await repo.run()).failed).toEqual([APP_TEST, 'packages/app/private.test.ts']);

  // A hook reuses failures too, so this one must not outlive its cause.
  repo.remove('packages/app/private.test.ts');
  repo.write({ 'packages/lib/next.ts': MATH });
  expect(await repo.edited('packages/lib/next.ts')).toMatchObject({ exitCode: 0, stderr: '' });
});

test('what a global set-up writes for its tests is output, and what it reads is input', async () => {
  const repo = Repo.create(
    single({
      '.gitignore': 'node_modules\ngenerated.ts\nseed.txt\n',
      'vitest.config.ts': config({ globalSetup: './global.ts' }),
      'global.ts': `import fs from 'node:fs';
        export default () => fs.writeFileSync('generated.ts', 'export default ' + fs.readFileSync('seed.txt'));`,
      'seed.txt': '1',
      'a.test.ts': testFile(`import seed from './generated';`, 'expect(seed).toBe(1);'),
    }),
  );
  await repo.teach();
  expect((await repo.run(['--all'])).ran).toEqual([]);
  repo.write({ 'seed.txt': '2' });
  expect((await repo.run()).failed).toEqual(['a.test.ts']);
});

test('a new test file is found, and a deleted one forgotten', async () => {
  const repo = Repo.create(workspace(libAndApp()));
  await repo.teach();
  repo.remove(LIB_TEST);
  repo.write({ 'packages/app/deep/new.test.ts': testFile('', 'expect(1).toBe(2);') });
  const { tasks, ran } = await repo.run(['--all']);
  expect(ran).toEqual(['packages/app/deep/new.test.ts']);
  expect(tasks).toHaveLength(2);
});

test('an outside service makes a footprint blind; own servers, temporary files and outputs do not', async () => {
  const server = createServer((_, response) => response.end('ok')).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  const fetches = (port: string | number): string =>
    `expect(await (await fetch('http://127.0.0.1:' + ${port})).text()).toBe('ok');`;
  const repo = Repo.create(
    single({
      'vitest.config.ts': config(),
      'unused.ts': MATH,
      'outside.test.ts': testFile('', fetches((server.address() as AddressInfo).port)),
      'own-server.test.ts': testFile(
        `import { createServer } from 'node:http'; import { once } from 'node:events';`,
        `const server = createServer((_, response) => response.end('ok')).listen(0, '127.0.0.1');
        await once(server, 'listening'); ${fetches('server.address().port')} server.close();`,
      ),
      'writes.test.ts': testFile(
        `import fs from 'node:fs'; import { tmpdir } from 'node:os';`,
        `const temporary = fs.mkdtempSync(tmpdir() + '/affected-own-');
        fs.mkdirSync('reports', { recursive: true });
        for (const dir of [temporary, 'reports']) {
          fs.writeFileSync(dir + '/out.txt', String(Math.random()));
          expect(fs.readFileSync(dir + '/out.txt', 'utf8')).toMatch(/^0/);
        }
        fs.appendFileSync('reports/runs.log', 'ran');
        fs.rmSync(temporary, { recursive: true });`,
      ),
    }),
  );
  await repo.teach();
  expect((await repo.run(['--all'])).ran).toEqual([]);
  repo.replace('unused.ts', 'n * 2', 'n + n');
  expect((await repo.run()).ran).toEqual(['outside.test.ts']);
});
