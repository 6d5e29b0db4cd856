import { chmodSync, rmSync, statSync, utimesSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, test } from 'vitest';
import { writeFiles } from '../support/npm-workspace.ts';
import { pythonEnvironment } from '../support/python.ts';
import { Repo, scratch } from '../support/repo.ts';
import { asserting, BOTH, CALC, config, createEnvironment, pythonRepo } from './project.ts';

test('flat, src and namespace layouts import with nothing installed', async () => {
  const project = (name: string, module: string, file: string) => ({
    [`${name}/pyproject.toml`]: `[project]\nname = "${name}"\n`,
    [`${name}/${file}`]: 'N = 1\n',
    [`${name}/tests/test_it.py`]: asserting('N == 1', `from ${module} import N`),
  });
  const repo = pythonRepo({
    'pyproject.toml': '',
    ...project('flat', 'flat', 'flat/__init__.py'),
    ...project('nested', 'nested', 'src/nested/__init__.py'),
    ...project('acme-tax', 'acme.tax', 'src/acme/tax.py'),
  });
  await repo.teach();
  repo.write({ 'acme-tax/src/acme/tax.py': 'N = 2\n' });
  const one = ['acme-tax/tests/test_it.py'];
  expect(await repo.run()).toMatchObject({ ran: one, failed: one });
});

test('a lazy import is an edge like any other', async () => {
  const repo = pythonRepo({
    'money/pyproject.toml': '[project]\nname = "money"\n',
    'money/money.py': 'N = 1\n',
    'a/pyproject.toml': '[project]\nname = "a"\n',
    'a/test_it.py': asserting('money.N == 1', 'lazy import money'),
    'b/pyproject.toml': '[project]\nname = "b"\n',
    'b/test_it.py': asserting('N == 1', 'lazy from money import N'),
  });
  expect((await repo.plan(['money/money.py'])).ran).toEqual(['a/test_it.py', 'b/test_it.py']);
});

test('uv, Poetry and pip path dependencies lead from a library to its users, with an empty cache', async () => {
  const usesMoney = asserting(
    'load("mon" + "ey").N == 1',
    'from importlib import import_module as load',
  );
  const repo = pythonRepo({
    'pyproject.toml': '[tool.uv.workspace]\nmembers = ["libs/*", "uv"]\n',
    'libs/money/pyproject.toml': '[project]\nname = "Shop_Money"\n',
    'libs/money/src/money/__init__.py': 'N = 1\n',
    'uv/pyproject.toml':
      '[project]\nname = "a"\ndependencies = ["shop-money"]\n[tool.uv.sources]\nshop-money = { workspace = true }\n',
    'uv/test_it.py': usesMoney,
    'poetry/pyproject.toml':
      '[tool.poetry]\nname = "b"\n[tool.poetry.dependencies]\nshop-money = { path = "../libs/money", develop = true }\n',
    'poetry/test_it.py': usesMoney,
    'pip/requirements.txt': '-e ../libs/money\n',
    'pip/test_it.py': usesMoney,
    'apart/pyproject.toml': '[project]\nname = "apart"\n',
    'apart/test_it.py': asserting('True'),
  });
  repo.write({ 'libs/money/src/money/__init__.py': 'N = 2\n' });
  const { ran, tasks } = await repo.run();
  expect(ran).toEqual(['pip/test_it.py', 'poetry/test_it.py', 'uv/test_it.py']);
  for (const { failures } of tasks) expect(failures[0]?.message).toContain('assert 2 == 1');
});

test('two projects can share a namespace', async () => {
  const repo = pythonRepo({
    'pyproject.toml': '',
    'tax/pyproject.toml': '[project]\nname = "acme-tax"\n',
    'tax/src/acme/tax.py': 'N = 1\n',
    'cart/pyproject.toml': '[project]\nname = "acme-cart"\ndependencies = ["acme-tax"]\n',
    'cart/src/acme/cart.py': 'from acme.tax import N\n',
    'cart/tests/test_it.py': asserting('N == 1', 'from acme.cart import N'),
  });
  await repo.teach();
  repo.write({ 'tax/src/acme/tax.py': 'N = 2\n' });
  expect((await repo.run()).failed).toEqual(['cart/tests/test_it.py']);
});

test('Python beside JavaScript gets one verdict, and neither reruns the other', async () => {
  const repo = Repo.create({
    '.gitignore': 'node_modules\n.venv\n__pycache__\n',
    'package.json': { private: true, workspaces: ['web'] },
    'web/package.json': { name: 'web', type: 'module', scripts: { test: 'vitest run' } },
    'web/n.js': 'export const n = 1;\n',
    'web/n.test.js':
      "import { expect, test } from 'vitest';\nimport { n } from './n.js';\ntest('n', () => expect(n).toBe(1));\n",
    'api/pyproject.toml': '[project]\nname = "api"\n',
    'api/api.py': 'N = 1\n',
    'api/test_api.py': asserting('api.N == 1', 'import api'),
  });
  createEnvironment(repo.path('api/.venv'), 'current');
  repo.write({ 'api/api.py': 'N = 2\n' });
  expect((await repo.run()).ran).toEqual(['api/test_api.py']);
  repo.write({ 'web/n.js': 'export const n = 2;\n' });
  expect((await repo.run()).failed).toEqual(['api/test_api.py', 'web/n.test.js']);
});

test.each(BOTH)("pytest's config decides what a test is, on the %s Python", async (python) => {
  const repo = pythonRepo(
    {
      'pyproject.toml': config(
        'python_files = ["check_*.py"]',
        'testpaths = ["checks", "shop", "guide.txt"]',
        'addopts = "--doctest-modules --doctest-glob=*.txt"',
      ),
      'shop/__init__.py': '"""\n>>> one()\n1\n"""\ndef one():\n    return 1\n',
      'shop/other.py': '"""\n>>> 2\n2\n"""\n',
      'guide.txt': '>>> import shop\n>>> shop.one()\n1\n',
      'checks/check_class.py':
        'import shop, unittest\n\nclass Shop(unittest.TestCase):\n    def test_one(self):\n        self.assertEqual(shop.one(), 1)\n',
      'checks/test_not_one.py': asserting('False'),
      'outside/check_not_one.py': asserting('False'),
    },
    python,
  );
  await repo.teach();
  repo.replace('shop/__init__.py', 'return 1', 'return 2');
  const { failed, tasks } = await repo.run();
  expect(failed).toEqual(['checks/check_class.py', 'guide.txt', 'shop/__init__.py']);
  const places = tasks.flatMap(({ failures }) => failures.map((at) => `${at.file}:${at.line}`));
  expect(places.sort()).toEqual(['checks/check_class.py:5', 'guide.txt:2', 'shop/__init__.py:2']);
});

test('the interpreter is the first that has pytest: own, uv, Poetry, active, tox, PATH', async () => {
  const outside = scratch();
  const repo = Repo.create(
    {
      '.gitignore': '.*\n__pycache__\n',
      'pyproject.toml': '[tool.poetry]\nname = "shop"\n',
      'test_it.py': asserting('False, sys.prefix', 'import sys'),
    },
    null,
  );
  const [uv, poetry, active, conda, onPath] = ['uv', 'poetry', 'active', 'conda', 'path'].map(
    (name) => join(outside, name),
  ) as [string, string, string, string, string];
  const order = [repo.path('.venv'), uv, poetry, active, conda, repo.path('.tox/py'), onPath];
  const sites = order.map((folder) => createEnvironment(folder, 'oldest'));
  writeFiles(onPath, { 'bin/poetry': `#!/bin/sh\necho '${poetry}'\n` });
  chmodSync(join(onPath, 'bin/poetry'), 0o755);
  const env = {
    UV_PROJECT_ENVIRONMENT: uv,
    VIRTUAL_ENV: active,
    CONDA_PREFIX: conda,
    PATH: [join(onPath, 'bin'), process.env.PATH].join(delimiter),
  };
  for (const [index, folder] of order.entries()) {
    const { tasks } = await repo.run(['--all'], { env });
    expect(tasks[0]?.failures[0]?.message).toContain(folder.replace(`${repo.root}/`, ''));
    rmSync(join(sites[index] ?? '', 'shared.pth'));
  }
});

test('C5: a configured command runs whole in place of pytest, and never on stale bytecode', async () => {
  const python = join(pythonEnvironment('oldest'), 'bin', 'python');
  const repo = pythonRepo({
    ...CALC,
    'affected.config.json': { modules: { '.': { command: [python, 'manage.py', 'test'] } } },
    'manage.py': 'import calc\nassert calc.add(1, 1) == 2\n',
  });
  await repo.teach();
  const { atime, mtime } = statSync(repo.path('calc.py'));
  repo.replace('calc.py', 'a + b', 'a - b');
  utimesSync(repo.path('calc.py'), atime, mtime);
  const { tasks } = await repo.run();
  expect(tasks.map(({ file, status }) => [file, status])).toEqual([[undefined, 'failed']]);
});
