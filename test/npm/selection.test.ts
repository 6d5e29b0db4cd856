import { mkdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { JEST, NODE_TEST, VITEST } from '../support/dialects.ts';
import type { Files } from '../support/npm-workspace.ts';
import { Repo, scratch } from '../support/repo.ts';
import { inFolder, MATH } from './fixtures.ts';

const BROKEN_MATH = MATH.replace('n * 2', 'n * 20');

describe.each([VITEST, JEST, NODE_TEST])('$name', (dialect) => {
  const { testFile, equal, type } = dialect;
  const scripts = { test: dialect.script };
  const doubles = (from: string) =>
    testFile(`import { double } from '${from}';`, equal('double(2)', '4'));
  const member = (name: string, files: Files, fields: object = {}): Files =>
    inFolder(`packages/${name}`, {
      'package.json': { name, type, exports: './index.js', ...fields },
      ...files,
    });
  const workspace = (files: Files, fields: object = { scripts }): Files => ({
    'package.json': { type, workspaces: ['packages/*'], ...fields },
    ...dialect.files,
    ...files,
  });
  const [LIB, LIB_TEST, APP_TEST] = ['lib/index.js', 'lib/a.test.js', 'app/a.test.js'].map(
    (file) => `packages/${file}`,
  ) as [string, string, string];
  const libAndApp = (fields: object = {}, files: Files = {}): Files => ({
    ...member('lib', { 'index.js': MATH, 'a.test.js': doubles('./index.js'), ...files }, fields),
    ...member(
      'app',
      { 'a.test.js': doubles('lib'), ...files },
      { dependencies: { lib: '*' }, ...fields },
    ),
  });
  const create = (files: Files) => Repo.create(files, dialect.runner);

  /** Makes each change with a warm cache, and asks an empty one too what it would run. */
  async function expectCaught(repo: Repo, changes: [change: () => void, failed: string[]][]) {
    await repo.teach();
    for (const [change, failed] of changes) {
      change();
      const cold = await repo.plan(['--no-daemon'], { env: { AFFECTED_CACHE_DIR: scratch() } });
      expect(cold.ran, String(change)).toEqual(expect.arrayContaining(failed));
      expect(await repo.run(), String(change)).toMatchObject({ ran: failed, failed });
      repo.git('reset', '--hard');
    }
  }

  test('J1, J2, J7: a break or a deletion crosses packages, and an edited test does not', async () => {
    const undeclared = 'packages/undeclared/a.test.js';
    const importer = 'packages/lib/again.test.js';
    const repo = create(
      workspace(
        {
          ...libAndApp({ scripts }, dialect.files),
          [importer]: `import './a.test.js';`,
          ...member(
            'undeclared',
            { 'a.test.js': doubles('../lib/index.js'), ...dialect.files },
            { scripts },
          ),
        },
        {},
      ),
    );
    const all = [APP_TEST, LIB_TEST, importer, undeclared];
    await expectCaught(repo, [
      [() => repo.write({ [LIB]: BROKEN_MATH }), all],
      [() => repo.remove(LIB), all],
      [() => repo.replace(LIB_TEST, 'double(2)', 'double(3)'), [LIB_TEST, importer]],
    ]);
  });

  test('J3: a set-up file counts with its imports', async () => {
    const setUp = './packages/tools/setup.js';
    const repo = create(
      workspace(
        {
          ...dialect.withSetUp(setUp),
          ...member('tools', {
            'setup.js': `import { base } from '../base/helper.js';\nglobalThis.base = base() + 0;`,
          }),
          ...member('base', { 'helper.js': 'export const base = () => 3;' }),
          ...member('app', { 'a.test.js': testFile('', equal('globalThis.base', '3')) }),
        },
        { scripts: { test: dialect.script + (dialect === NODE_TEST ? ` --import ${setUp}` : '') } },
      ),
    );
    await expectCaught(repo, [
      [() => repo.replace('packages/base/helper.js', '3', '4'), [APP_TEST]],
      [() => repo.replace(setUp, '+ 0', '+ 1'), [APP_TEST]],
    ]);
  });

  test('J4: what is loaded by a computed path, read, listed or missed is an input', async () => {
    const usingFs = (actual: string, expected: string) =>
      testFile(`import * as fs from 'node:fs';`, equal(actual, expected));
    const load = dialect.load(`${dialect.here} + '/plugins/' + name + '.js'`);
    const repo = create({
      'package.json': { type, scripts },
      ...dialect.files,
      'plugins/math.js': MATH,
      'computed.test.js': testFile(
        '',
        `const name = 'math';\n${equal(`(${load}).double(2)`, '4')}`,
      ),
      'text.test.js': usingFs(
        `fs.readFileSync('plugins/math.js', 'utf8').includes('* 3;')`,
        'true',
      ),
      'listed.test.js': usingFs(`fs.readdirSync('plugins').length`, '1'),
      'missed.test.js': testFile(
        '',
        `const name = 'new';\nlet found;\ntry { found = ${load}; } catch {}\n${equal('found', 'undefined')}`,
      ),
    });
    await expectCaught(repo, [
      [() => repo.replace('plugins/math.js', 'n * 3', 'n * 30'), ['text.test.js']],
    ]);
    repo.write({ 'plugins/new.js': MATH });
    expect((await repo.run()).failed).toEqual(['listed.test.js', 'missed.test.js']);
    repo.remove('plugins/new.js');
    repo.write({ 'plugins/math.js': BROKEN_MATH });
    expect((await repo.run()).failed).toEqual(['computed.test.js']);
  });

  test('J8: any edit that changes a cache key also selects its task', async () => {
    const editable = [
      LIB,
      LIB_TEST,
      'packages/lib/data.txt',
      'packages/lib/new.js',
      'packages/lib/index.ts',
      'packages/app/notes.md',
      'packages/app/tsconfig.json',
      'schemas/order.md',
      'schemas/new.md',
      'README.md',
    ];
    const repo = create(
      workspace({
        ...libAndApp(),
        'affected.config.json': { modules: { app: { inputs: ['schemas/*.md'] } } },
        'schemas/order.md': 'One',
        'packages/lib/data.txt': 'One',
      }),
    );
    await repo.teach();
    const invalidated = new Map<string, string[]>();
    const edits = fc.shuffledSubarray(editable, { minLength: 1, maxLength: 2 });
    await fc.assert(
      fc.property(edits, async (paths) => {
        for (const path of paths)
          repo.write({ [path]: path.endsWith('.json') ? {} : `${MATH}export const more = 1;` });
        const stale = (await repo.plan(['--all', '-t', 'test'])).ran;
        const selected = (await repo.plan(paths)).ran;
        repo.git('reset', '--hard');
        repo.git('clean', '--force');
        invalidated.set(paths.join(), stale);
        expect(selected).toEqual(expect.arrayContaining(stale));
      }),
      { seed: 8, numRuns: 10, examples: [[['schemas/order.md']]] },
    );
    expect(invalidated.get('schemas/order.md')).toEqual([APP_TEST]);
  });

  test('J9, V2: paths are literal, whatever they hold and wherever the checkout lies', async () => {
    const dirs = ['(group)/[id]', 'naïve 日本', `it's "quoted"`];
    const tests = dirs.map((dir) => `${dir}/a.test.js`).sort();
    const files: Files = { 'package.json': { type, scripts }, ...dialect.files };
    for (const dir of dirs)
      Object.assign(files, inFolder(dir, { 'math.js': MATH, 'a.test.js': doubles('./math.js') }));
    const root = join(scratch(), '.claude/worktrees/one');
    mkdirSync(root, { recursive: true });
    renameSync(create(files).root, root);
    const repo = new Repo(root);
    await expectCaught(repo, [
      [() => dirs.forEach((dir) => repo.write({ [`${dir}/math.js`]: BROKEN_MATH })), tests],
    ]);
    repo.write({ 'package.json': { type, scripts, sideEffects: false } });
    expect((await repo.plan()).ran).toEqual(tests);
  });
});
