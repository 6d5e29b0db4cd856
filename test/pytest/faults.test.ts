import { renameSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { describe, expect, test } from 'vitest';
import { writeFiles } from '../support/npm-workspace.ts';
import { Repo, scratch } from '../support/repo.ts';
import { asserting, BOTH, CALC, config, expectBreaks, pythonRepo } from './project.ts';

const IMPLICIT = {
  'limits.py': 'class Limits:\n    MAX = 3\n',
  'tests/test_limits.py': asserting('Limits.MAX == 3', 'from limits import Limits'),
  'helper.py': 'def answer():\n    return 1\n',
  'tests/a/conftest.py':
    'import pytest, helper\n\n@pytest.fixture\ndef one():\n    return helper.answer()\n',
  'tests/a/test_a.py': asserting('one == 1', '', 'one'),
  'tests/b/__init__.py': '',
  'tests/b/test_b.py': asserting('True'),
  'query.sql': 'select 1',
  'tests/test_sql.py': asserting('open("query.sql").read() == "select 1"'),
  'app/__init__.py': '',
  'app/migrations/__init__.py': '',
  'app/migrations/m1.py': 'OK = True\n',
  'tests/test_apps.py': asserting(
    'all(load(f"{NAME}.{m.name}").OK for m in pkgutil.iter_modules(load(NAME).__path__))',
    'import pkgutil\nfrom importlib import import_module as load\nNAME = "app" + ".migrations"',
  ),
};

describe.each(BOTH)('on the %s Python', (python) => {
  test('P1-P4: constants, conftests, data files and modules named by string are in the footprint', async () => {
    const repo = pythonRepo(IMPLICIT, python);
    await repo.teach();
    const edits = [
      ['limits.py', '3', '4', 'tests/test_limits.py'],
      ['helper.py', '1', '2', 'tests/a/test_a.py'],
      ['tests/a/conftest.py', 'helper.answer()', '0', 'tests/a/test_a.py'],
      ['tests/b/__init__.py', '', '1 / 0', 'tests/b/test_b.py'],
      ['query.sql', '1', '2', 'tests/test_sql.py'],
      ['app/migrations/m1.py', 'True', 'False', 'tests/test_apps.py'],
    ] as const;
    for (const [file, before, after, broken] of edits) {
      repo.replace(file, before, after);
      expect.soft(await repo.run(), file).toMatchObject({ ran: [broken], failed: [broken] });
      repo.write({ [file]: IMPLICIT[file] });
    }
    await expectBreaks(repo, [[{ 'app/migrations/m2.py': 'OK = False' }, ['tests/test_apps.py']]]);
  });
});

test('P1-P4: with an empty cache, each such edit reaches its test through the module', async () => {
  const repo = pythonRepo(IMPLICIT);
  for (const file of ['limits.py', 'helper.py', 'query.sql', 'app/migrations/m1.py'])
    expect((await repo.plan([file])).ran, file).toHaveLength(5);
});

test('P2: a conftest.py is still seen after the checkout has moved with its bytecode', async () => {
  const before = pythonRepo(IMPLICIT, 'oldest');
  await before.teach();
  // The first bytecode is too young to be trusted, so the second run writes it again.
  await before.run(['--all', '--no-cache', '--no-daemon']);
  await before.affected(['daemon', 'stop']);
  renameSync(before.root, `${before.root}-moved`);
  const repo = new Repo(`${before.root}-moved`);
  expect((await repo.run(['--all', '--no-cache'])).status).toBe('passed');
  repo.replace('tests/a/conftest.py', 'helper.answer()', '0');
  expect((await repo.run()).failed).toEqual(['tests/a/test_a.py']);
});

test('P5: two projects each get their own tests/base.py', async () => {
  const project = (name: string) => ({
    [`${name}/pyproject.toml`]: `[project]\nname = "${name}"\n`,
    [`${name}/tests/__init__.py`]: '',
    [`${name}/tests/base.py`]: `NAME = "${name}"\n`,
    [`${name}/tests/test_it.py`]: asserting(`NAME == "${name}"`, 'from tests.base import NAME'),
  });
  const repo = pythonRepo({ 'pyproject.toml': '', ...project('one'), ...project('two') });
  const onlyOne = { ran: ['one/tests/test_it.py'], failed: ['one/tests/test_it.py'] };
  repo.write({ 'one/tests/base.py': 'NAME = "cold"\n' });
  expect(await repo.run()).toMatchObject(onlyOne);
  repo.write(project('one'));
  await repo.teach();
  repo.write({ 'one/tests/base.py': 'NAME = "warm"\n' });
  expect(await repo.run()).toMatchObject(onlyOne);
});

describe('P6: an editable install of the main checkout', () => {
  function linkedWorktree(files: Record<string, string>, installed: string[]): Repo {
    const main = pythonRepo(files);
    writeFiles(main.site, { 'editable.pth': installed.map((dir) => main.path(dir)).join('\n') });
    const root = join(scratch(), 'linked');
    main.git('worktree', 'add', root);
    return new Repo(root);
  }

  test('gives way to the worktree, for an undeclared sibling too', async () => {
    const repo = linkedWorktree(
      {
        'pyproject.toml': '',
        'app/pyproject.toml': '[project]\nname = "app"\n',
        'app/src/app/__init__.py': 'N = 1\n',
        'app/tests/test_app.py': asserting('app.N == 1', 'import app'),
        'app/tests/test_base.py': asserting('base.N == 1', 'import base'),
        'base/pyproject.toml': '[project]\nname = "base"\n',
        'base/src/base/__init__.py': 'N = 1\n',
      },
      ['app/src', 'base/src'],
    );
    await expectBreaks(repo, [
      [{ 'app/src/app/__init__.py': 'N = 2\n' }, ['app/tests/test_app.py']],
      [{ 'base/src/base/__init__.py': 'N = 2\n' }, ['app/tests/test_base.py']],
    ]);
  });

  test('is not verified where the layout is unknown', async () => {
    const repo = linkedWorktree(
      {
        'odd/place/shop.py': 'N = 1\n',
        'tests/test_shop.py': asserting('shop.N == 1', 'import shop'),
      },
      ['odd/place'],
    );
    repo.write({ 'odd/place/shop.py': 'N = 2\n' });
    const { status, tasks } = await repo.run();
    expect(status).toBe('unverified');
    expect(tasks[0]?.reason).toMatch(/shop\.py.*another checkout/);
  });
});

test('G5: a coverage gate, xdist, -x and a file without tests change no verdict', async () => {
  const repo = pythonRepo({
    ...CALC,
    'pyproject.toml': config(
      'addopts = "-x -n 2 --cov=. --cov-fail-under=100 --cov-report=xml --junitxml=out.xml --strict-config -p no:cacheprovider"',
      'filterwarnings = ["error"]',
    ),
    'unused.py': 'def never():\n    return 1\n',
    'tests/test_none.py': '',
  });
  await repo.teach();
  repo.write({ 'tests/test_none.py': '# Still none.\n' });
  expect(await repo.run()).toMatchObject({ status: 'passed', exitCode: 0 });
  repo.replace('calc.py', 'a + b', 'b + a');
  expect(await repo.run()).toMatchObject({ status: 'passed', ran: ['tests/test_add.py'] });

  repo.write({ 'tests/test_add.py': 'def test_a():\n    assert 0\n\ndef test_b():\n    1 / 0\n' });
  const { tasks } = await repo.run();
  expect(tasks.flatMap(({ failures }) => failures.map(({ name }) => name))).toEqual([
    'test_a',
    'test_b',
  ]);
  expect(repo.git('ls-files', '--others', '--exclude-standard')).toBe('');
});

test('C5: the bytecode of an edit that was undone does not run', async () => {
  const repo = pythonRepo(CALC);
  const writeInOneSecond = (operator: string): void => {
    repo.write({ 'calc.py': CALC['calc.py'].replace('+', operator) });
    utimesSync(repo.path('calc.py'), 1e9, 1e9);
  };
  writeInOneSecond('-');
  expect((await repo.run()).failed).toEqual(['tests/test_add.py']);
  writeInOneSecond('+');
  await execa(repo.path('.venv/bin/python'), ['-m', 'py_compile', repo.path('calc.py')]);
  writeInOneSecond('-');
  expect((await repo.run(['--no-cache'])).failed).toEqual(['tests/test_add.py']);
});

test('C5: an edit of the same size in the same second runs the new code', async () => {
  const repo = pythonRepo(CALC);
  await repo.teach();
  for (const [file, before, after, broken] of [
    ['calc.py', 'a + b', 'a - b', ['tests/test_add.py']],
    ['tests/test_mul.py', '== 6', '== 7', ['tests/test_add.py', 'tests/test_mul.py']],
  ] as const) {
    const { atime, mtime } = statSync(repo.path(file));
    repo.replace(file, before, after);
    utimesSync(repo.path(file), atime, mtime);
    expect((await repo.run()).failed).toEqual(broken);
  }
});

test('J2: deleting a module fails its importers, with an empty cache and a warm one', async () => {
  const repo = pythonRepo(CALC);
  const both = ['tests/test_add.py', 'tests/test_mul.py'];
  repo.remove('calc.py');
  expect((await repo.run()).failed).toEqual(both);
  repo.write(CALC);
  await repo.teach();
  repo.remove('calc.py');
  expect((await repo.run()).failed).toEqual(both);
});
