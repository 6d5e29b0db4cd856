import { describe, expect, test } from 'vitest';
import { Repo } from '../support/repo.ts';
import {
  APP_TEST,
  config,
  doubles,
  LIB,
  libAndApp,
  manifest,
  MATH,
  member,
  single,
  testFile,
  triples,
  VERSIONS,
  WITH_VITEST,
  workspace,
} from './fixtures.ts';

const SHARED = { vmThreads: { pool: 'vmThreads' }, unisolated: { isolate: false } };

const ENVIRONMENT = `import { greeting } from './greeting';
export default {
  name: 'custom',
  transformMode: 'ssr',
  viteEnvironment: 'ssr',
  setup(global) { global.greeting = greeting(); return { teardown() {} }; },
};`;

describe.each(VERSIONS)('%s', (runner) => {
  test('narrows to the function in each pool and environment, project by project', async () => {
    const settings = {
      threads: { pool: 'threads' },
      dom: { environment: 'happy-dom' },
      custom: { environment: './environment.ts' },
    };
    const names = Object.keys(settings).sort();
    const own = Object.entries(settings).map(([name, test]) =>
      member(name, {
        'vitest.config.ts': config(test),
        'environment.ts': ENVIRONMENT,
        'greeting.ts': `export const greeting = () => 'hello';`,
        'double.test.ts': doubles('../../math'),
        'triple.test.ts': triples('../../math'),
      }),
    );
    // One file in two projects counts what it entered in either.
    const twins = ['node', 'happy-dom'].map((name) => ({
      test: { name, environment: name, include: ['twice.test.ts'] },
    }));
    const repo = Repo.create(
      workspace({
        ...Object.assign({}, ...own),
        'vitest.config.ts': config({ projects: ['packages/*', ...twins] }),
        'math.ts': MATH,
        'twice.test.ts': testFile(
          `import { double } from './math';`,
          'if (globalThis.document) expect(double(2)).toBe(4);',
        ),
      }),
      runner,
    );
    await repo.teach();
    repo.replace('math.ts', 'n * 2', 'n * 20');
    const failed = [...names.map((name) => `packages/${name}/double.test.ts`), 'twice.test.ts'];
    expect(await repo.run()).toMatchObject({ ran: failed, failed, exitCode: 1 });

    repo.replace('math.ts', 'n * 20', 'n * 2');
    for (const name of names)
      repo.replace(
        `packages/${name}/greeting.ts`,
        `'hello'`,
        `{ throw new Error('no greeting'); }`,
      );
    const custom = ['double', 'triple'].map((name) => `packages/custom/${name}.test.ts`);
    expect(await repo.run()).toMatchObject({ ran: custom, failed: custom });
  });

  test.each(Object.entries(SHARED))(
    'counts all that a shared worker used with %s',
    async (_, options) => {
      const memoised = `import { double } from './math';\nlet kept;\nexport const four = () => (kept ??= double(2));`;
      const own = `export const first = () => 'first';\nexport const second = () => 'second';`;
      const usesMemo = (name: string): string =>
        testFile(
          `import { four } from './memo'; import * as own from './own';`,
          `expect([four(), own.${name}()]).toEqual([4, '${name}']);`,
        );
      const repo = Repo.create(
        single({
          'vitest.config.ts': config({ ...options, fileParallelism: false }),
          'math.ts': MATH,
          'memo.ts': memoised,
          'own.ts': own,
          'first.test.ts': usesMemo('first'),
          'second.test.ts': usesMemo('second'),
        }),
        runner,
      );
      await repo.teach();
      repo.replace('math.ts', 'n * 3', 'n * 30');
      expect(await repo.run()).toMatchObject({ ran: [], status: 'passed' });
      for (const name of ['first', 'second']) {
        repo.replace('own.ts', `'${name}'`, 'null');
        expect((await repo.plan()).ran).toContain(`${name}.test.ts`);
        repo.write({ 'own.ts': own });
      }
      repo.replace('math.ts', 'n * 2', 'n * 20');
      expect((await repo.run()).failed).toEqual(['first.test.ts', 'second.test.ts']);
    },
  );

  test('runs a global set-up afresh each time, and tears it down', async () => {
    const repo = Repo.create(
      single({
        '.gitignore': 'node_modules\n*.log\n',
        'vitest.config.ts': config({ globalSetup: './global.ts' }),
        'global.ts': `import { appendFileSync } from 'node:fs';
          import { port } from './port';
          export default ({ provide }) => {
            appendFileSync('events.log', 'up ');
            provide('port', port());
            return () => appendFileSync('events.log', 'down ');
          };`,
        'port.ts': 'export const port = () => 1;',
        'math.ts': MATH,
        'double.test.ts': doubles('./math'),
        'port.test.ts': testFile(
          `import { inject } from 'vitest'; import './math';`,
          `expect(inject('port')).toBe(1);`,
        ),
      }),
      runner,
    );
    await repo.teach();
    expect(repo.read('events.log')).toBe('up down ');
    repo.replace('math.ts', 'n * 2', 'n + n');
    expect(await repo.run()).toMatchObject({ ran: ['double.test.ts'], status: 'passed' });
    repo.replace('port.ts', '1', '2');
    expect((await repo.run()).failed).toEqual(['port.test.ts']);
    expect(repo.read('events.log')).toBe('up down '.repeat(3));
  });
});

test('narrows to the function with one config for each package', async () => {
  const repo = Repo.create({
    'package.json': manifest('root', { workspaces: ['packages/*'] }),
    'packages/lib/vitest.config.ts': config(),
    'packages/app/vitest.config.ts': config(),
    ...libAndApp(WITH_VITEST),
  });
  await repo.teach();
  repo.replace(LIB, 'n * 2', 'n * 20');
  expect(await repo.run()).toMatchObject({ ran: [APP_TEST], failed: [APP_TEST] });
});

test('narrows to the function where a custom environment has a name of its own in Vite', async () => {
  const repo = Repo.create(
    single({
      'vitest.config.ts': config(
        { environment: './environment.ts' },
        { environments: { node: {} } },
      ),
      'environment.ts': ENVIRONMENT.replace(`viteEnvironment: 'ssr'`, `viteEnvironment: 'node'`),
      'greeting.ts': `export const greeting = () => 'hello';`,
      'math.ts': MATH,
      'double.test.ts': doubles('./math'),
      'triple.test.ts': triples('./math'),
    }),
  );
  await repo.teach();
  repo.replace('math.ts', 'n * 2', 'n * 20');
  expect(await repo.run()).toMatchObject({ ran: ['double.test.ts'], failed: ['double.test.ts'] });
});
