import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { asserting, config, pythonRepo } from './project.ts';

test("a folder with requirements runs under the outer project's config, folder and fixtures", async () => {
  const repo = pythonRepo({
    'pyproject.toml': config('python_files = ["tests.py"]'),
    'conftest.py':
      'import pytest\n\n@pytest.fixture\ndef given():\n    return open("backend/n.txt").read()\n',
    'backend/manage.py': '',
    'backend/n.txt': '1',
    'backend/shop/tests.py': asserting('given == "1"', '', 'given'),
  });
  await repo.teach();
  repo.write({ 'backend/n.txt': '2' });
  expect((await repo.run()).failed).toEqual(['backend/shop/tests.py']);
});

test('a folder that the outer config leaves out is excluded, not run', async () => {
  const repo = pythonRepo({
    'pyproject.toml': config('testpaths = ["tests"]'),
    'tests/test_it.py': asserting('True'),
    'examples/demo/requirements.txt': '',
    'examples/demo/test_demo.py': asserting('False'),
  });
  const { status, tasks } = await repo.run(['--all']);
  expect(status).toBe('passed');
  expect(tasks).toContainEqual(
    expect.objectContaining({ module: 'examples/demo', status: 'excluded' }),
  );
});

test('two test files with one module name fail as in a plain run, unless pytest imports by path', async () => {
  const repo = pythonRepo({ 'tests/unit/test_app.py': asserting('True') });
  await repo.teach();
  repo.write({ 'tests/whole/test_app.py': asserting('True') });
  expect(await repo.edited('tests/whole/test_app.py')).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('one module name'),
  });
  repo.write({ 'pyproject.toml': config('addopts = "--import-mode=importlib"') });
  expect((await repo.run()).status).toBe('passed');
});

test('a doctest in prose is run with an empty cache', async () => {
  const repo = pythonRepo({
    'pyproject.toml': config('addopts = "--doctest-glob=*.md"'),
    'unused.py': '',
    'README.md': '>>> 1\n2\n',
  });
  expect((await repo.run(['README.md'])).failed).toEqual(['README.md']);
});

test('a declared package that is imported under another name and missing is not verified', async () => {
  const repo = pythonRepo({
    'pyproject.toml': '[project]\nname = "app"\ndependencies = ["beautifulsoup4"]\n',
    'test_it.py': asserting('bs4', 'import bs4'),
  });
  expect(await repo.run(['--all'])).toMatchObject({ exitCode: 3, failed: [] });
});

test('a project with nested ones is not listed until a change reaches it', async () => {
  const repo = pythonRepo({
    'pyproject.toml': '',
    'outer/pyproject.toml': config('testpaths = ["inner"]'),
    'outer/conftest.py': 'open("ignored", "w").close()\n',
    'outer/inner/requirements.txt': '',
    'outer/inner/test_it.py': asserting('True'),
    'apart/pyproject.toml': '[project]\nname = "apart"\n',
    'apart/apart.py': '',
  });
  expect((await repo.plan(['apart/apart.py'])).ran).toEqual([]);
  expect(existsSync(repo.path('outer/ignored'))).toBe(false);
  expect((await repo.plan(['outer/inner/test_it.py'])).ran).toEqual(['outer/inner/test_it.py']);
  expect(existsSync(repo.path('outer/ignored'))).toBe(true);
});
