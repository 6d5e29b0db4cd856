import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { blocked, SILENT } from '../support/answers.ts';
import { Checkpoint } from '../support/checkpoint.ts';
import { Repo, scratch } from '../support/repo.ts';
import { check, expectOnlyNewFindingsToBlock, jsRepo, PATIENT } from './project.ts';

function config(rules: object): string {
  return `export default [{ ignores: ['src/generated'] }, { rules: ${JSON.stringify(rules)} }];\n`;
}

test("it fails on what the project's own command would, under the config now on disk", async () => {
  const repo = jsRepo({
    'package.json': { type: 'module', scripts: { lint: 'eslint src' } },
    'eslint.config.js': "export { default } from './rules.js';\n",
    'rules.js': config({ 'no-debugger': 'error', 'no-shadow': 'warn' }),
    'eslint-suppressions.json': { 'src/known.js': { 'no-debugger': { count: 1 } } },
    'src/bad.js': '\uFEFF\r\ndebugger;\r\n',
    'src/known.js': 'debugger;\n',
    'src/shadow.js': 'let a;\n{ let a; }\n',
    'src/undefined.js': 'unknown;\n',
    'src/global.js': 'known;\n',
    'src/generated/a.js': 'debugger;\n',
    'other/a.js': 'debugger;\n',
  });
  expect((await check(repo, 'lint')).found).toEqual(['src/bad.js:2 no-debugger']);
  expect((await check(repo, 'lint')).ran).toEqual(['src/bad.js']);

  repo.write({ 'src/bad.js': 'let (' });
  expect(await check(repo, 'lint', [])).toMatchObject({
    found: ['src/bad.js:1 parse'],
    tasks: [{ file: 'src/bad.js' }],
  });
  repo.write({ 'src/bad.js': '', 'rules.js': config({ 'no-shadow': 'error' }) });
  expect((await check(repo, 'lint')).failures).toEqual([
    {
      name: 'no-shadow',
      message: "'a' is already declared in the upper scope.",
      file: 'src/shadow.js',
      line: 2,
    },
  ]);
  repo.write({ 'rules.js': config({ 'no-shadow': 'warn' }) });
  repo.replace(
    'package.json',
    'eslint src',
    "eslint --max-warnings 0 --rule 'no-undef: 2' --global known src",
  );
  expect((await check(repo, 'lint')).failed).toEqual(['src/shadow.js', 'src/undefined.js']);
});

test('ESLint 8 is used with a legacy config, and shares a file with Biome', async () => {
  const repo = jsRepo(
    {
      'package.json': { scripts: { lint: 'eslint . --ext .js --ignore-pattern out' } },
      '.eslintrc.json': { root: true, rules: { 'no-alert': 'error' } },
      'biome.json': {},
      'a.js': 'alert(1);\ndebugger;\n',
      'b.ts': 'alert(1);\n',
      'out/a.js': 'alert(1);\n',
    },
    'old',
  );
  expect((await check(repo, 'lint')).found).toEqual([
    'a.js:1 no-alert',
    'a.js:2 lint/suspicious/noDebugger',
  ]);
});

test('the import plugin sees edits to other files, in a process that stays warm where it can', async () => {
  const starts = join(scratch(), 'starts');
  const settings = {
    root: true,
    plugins: ['import'],
    parserOptions: { ecmaVersion: 2020, sourceType: 'module' },
    rules: { 'import/named': 'error' },
  };
  const repo = jsRepo(
    {
      '.eslintrc.cjs': `require('node:fs').appendFileSync(${JSON.stringify(starts)}, '.');\nmodule.exports = ${JSON.stringify(settings)};\n`,
      'a.js': "import { one } from './b.js';\nimport { two } from './c.js';\n",
      'b.js': 'export const one = 1;\n',
      'c.js': 'exports.two = 2;\n',
    },
    'old',
  );
  const found = async () => (await check(repo, 'lint', [])).found;
  expect((await check(repo, 'lint')).found).toEqual([]);
  const started = readFileSync(starts, 'utf8');
  repo.replace('b.js', 'one', 'uno');
  expect(await found()).toEqual(['a.js:1 import/named']);
  expect(readFileSync(starts, 'utf8')).toBe(started);
  // The plugin would not look again at what was no module.
  repo.write({ 'c.js': 'export const dos = 2;\n' });
  expect(await found()).toEqual(['a.js:1 import/named', 'a.js:2 import/named']);
});

test('a missing or crashing ESLint is not verified, and a project without a config has no such task', async () => {
  const files = { 'eslint.config.mjs': 'process.exit(7);\n', 'a.js': '' };
  expect(await check(Repo.create(files, null), 'lint', ['a.js'])).toMatchObject({
    exitCode: 3,
    notes: ['ESLint is configured but not installed'],
  });
  const repo = jsRepo(files);
  expect((await check(repo, 'lint', ['a.js'])).notes).toEqual(['ESLint exited with code 7']);
  repo.remove('eslint.config.mjs');
  expect((await check(repo, 'lint')).tasks).toEqual([]);
});

test('rules that use types see edits to other files, in a process that stays warm', async () => {
  const starts = join(scratch(), 'starts');
  const many = Array.from({ length: 160 }, (_, index) => [`many/${index}.ts`, 'export {};\n']);
  const repo = jsRepo({
    'eslint.config.js': `import fs from 'node:fs';
import ts from 'typescript-eslint';
fs.appendFileSync(${JSON.stringify(starts)}, 'once');
export default [ts.configs.base, {
  files: ['*.ts'],
  languageOptions: { parserOptions: { projectService: true } },
  rules: { '@typescript-eslint/no-floating-promises': 'error' },
}];\n`,
    'tsconfig.json': { compilerOptions: { lib: ['es2015'], types: [], paths: { '@/*': ['./*'] } } },
    'a.ts':
      "import type { save } from '@/via';\nexport const run = (f: typeof save) => { f(); };\n",
    'via.ts': "export * from './b';\n",
    'b.ts': 'export function save() {}\n',
  });
  const found = async () => (await check(repo, 'lint', ['a.ts'])).found;
  const floating = ['a.ts:2 @typescript-eslint/no-floating-promises'];
  await repo.sessionStart();
  repo.replace('b.ts', 'function', 'async function');
  // It imports the edited file only indirectly and for a type, and has never been linted.
  expect((await check(repo, 'lint', ['b.ts'])).found).toEqual(floating);
  // It would look old, if b.ts did not get its earlier text.
  expect(await repo.stop({}, PATIENT)).toMatchObject(blocked('no-floating-promises'));
  expect(readFileSync(starts, 'utf8')).toBe('once');

  // With this many files, the footprint is the whole package.
  repo.write({
    ...Object.fromEntries(many),
    'b.ts': "export * from './many/0';\n",
    'many/0.ts': 'export function save() {}\n',
  });
  expect(await found()).toEqual([]);
  repo.replace('many/0.ts', 'function', 'async function');
  expect(await found()).toEqual(floating);
});

test('at Stop, findings are compared while slow tests still run', async () => {
  const seen = join(scratch(), 'seen');
  const checkpoint = await Checkpoint.open();
  const command = ['node', '-e', `${checkpoint.client} visit('slow', 'hold')`];
  const repo = jsRepo({
    'affected.config.json': { concurrency: 2, modules: { slow: { command } } },
    'eslint.config.js': `import fs from 'node:fs';
const create = ({ sourceCode }) => (fs.appendFileSync(${JSON.stringify(seen)}, sourceCode.text), {});
export default [{ plugins: { spy: { rules: { on: { create } } } }, rules: { 'spy/on': 2, 'no-debugger': 2 } }];\n`,
    // The file that warms ESLint up.
    'src/a.js': '',
    'slow/a.js': '// earlier\n',
  });
  await repo.sessionStart();
  repo.write({ 'slow/a.js': 'debugger;\n' });
  const answer = repo.stop({}, PATIENT);
  const visit = await checkpoint.held();
  await expect.poll(() => readFileSync(seen, 'utf8'), { timeout: 60_000 }).toContain('earlier');
  visit.release();
  expect(await answer).toMatchObject(blocked('no-debugger'));
});

test('F1: an unused import survives an edit in silence, and only new findings block', async () => {
  const repo = jsRepo({
    'affected.config.json': { lintFixes: true },
    'eslint.config.js': config({
      'no-debugger': 'error',
      'no-unused-vars': 'error',
      'no-var': 'error',
    }),
    'a.js': 'debugger;\n',
    'b.js': '',
  });
  const harmless = () => repo.write({ 'a.js': '\n\ndebugger;\n' });
  const harmful = () => repo.write({ 'a.js': "import b from './b.js';\ndebugger;\n" });
  await expectOnlyNewFindingsToBlock(repo, { harmless, harmful }, 'no-unused-vars');

  harmless();
  repo.write({ 'b.js': "import a from './a.js';\n" });
  expect(await repo.edited('b.js')).toMatchObject(SILENT);
  expect(repo.read('b.js')).toContain('import a');
  repo.write({ 'b.js': 'var a = 1;\nexport default a;\n' });
  expect(await repo.edited('b.js')).toMatchObject(blocked('no-var'));
  expect(await repo.stop({ prompt_id: 'third' }, PATIENT)).toMatchObject({ exitCode: 0 });
  expect(repo.read('b.js')).toBe('let a = 1;\nexport default a;\n');
});
