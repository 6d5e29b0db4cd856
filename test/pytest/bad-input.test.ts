import { chmodSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { writeFiles, type Files } from '../support/npm-workspace.ts';
import { scratch, type Repo } from '../support/repo.ts';
import { asserting, BOTH, CALC, config, pythonRepo } from './project.ts';

/** What a user reads after the edit. It is then undone, and the next run must pass. */
async function outputAfter(repo: Repo, files: Files, exitCode: number): Promise<string> {
  repo.write(files);
  const bad = await repo.affected(['run']);
  expect.soft(bad.exitCode, bad.stdout).toBe(exitCode);
  repo.git('reset', '--hard');
  repo.git('clean', '--force', '-d');
  expect.soft(await repo.run(['--all', '--no-cache'])).toMatchObject({
    status: 'passed',
    ran: ['tests/test_add.py', 'tests/test_mul.py'],
  });
  return bad.stdout;
}

describe.each(BOTH)('on the %s Python', (python) => {
  test('broken code or config fails once, with its file and line', async () => {
    const repo = pythonRepo({ ...CALC, 'tests/unit/empty.txt': '' }, python);
    const cases: [Files, cause: string, place: RegExp][] = [
      [{ 'calc.py': '\ndef add(:\n' }, 'SyntaxError', /calc\.py:2/],
      [{ 'tests/test_add.py': '\n\ndef test(:\n' }, 'SyntaxError', /test_add\.py:3/],
      [{ 'conftest.py': '\n1 / 0\n' }, 'ZeroDivisionError', /conftest\.py:2/],
      [{ 'tests/unit/conftest.py': '\n(\n' }, 'SyntaxError', /unit\/conftest\.py:2/],
      [{ 'pyproject.toml': config('testpaths = = 1') }, 'Invalid value', /^\W*pyproject\.toml:2/m],
      [{ 'pytest.ini': '[pytest]\n\nnonsense\n' }, 'unexpected line', /^\W*pytest\.ini:3/m],
    ];
    for (const [files, cause, place] of cases) {
      const output = await outputAfter(repo, files, 1);
      expect.soft(output.split(cause), output).toHaveLength(2);
      expect.soft(output).toMatch(place);
    }
  });
});

test('a deleted module that its own package imports is a failure', async () => {
  const repo = pythonRepo({
    'shop/__init__.py': 'from . import kept\nfrom .gone import N\n',
    'shop/kept.py': '',
    'test_early.py': asserting('shop.N == 1', 'import shop'),
    'test_late.py': 'def test_it():\n    import shop\n',
  });
  const cause = "No module named 'shop.gone'";
  const { failed, tasks } = await repo.run(['--all']);
  expect(failed).toEqual(['test_early.py', 'test_late.py']);
  for (const { failures } of tasks) expect(failures[0]?.message).toContain(cause);
  repo.write({ 'conftest.py': 'import shop\n' });
  expect(await repo.affected(['run'])).toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining(cause),
  });
});

test("one file's crash does not hide another's failure", async () => {
  const repo = pythonRepo({
    'test_a.py': asserting('1 == 2'),
    'test_b.py': 'import os\nos._exit(0)\n',
    'test_c.py': asserting('1 == 3'),
  });
  const { tasks } = await repo.run(['--all']);
  expect(
    Object.fromEntries(tasks.map(({ file, failures }) => [file, failures[0]?.message])),
  ).toEqual({
    'test_a.py': expect.stringContaining('assert 1 == 2') as string,
    'test_b.py': 'Python exited with code 0',
    'test_c.py': expect.stringContaining('assert 1 == 3') as string,
  });
});

test('a conftest.py that ends the interpreter, or an unknown strict option, is no pass', async () => {
  const repo = pythonRepo(CALC);
  expect(await outputAfter(repo, { 'conftest.py': 'import os\nos._exit(0)\n' }, 3)).toContain(
    'exited with code 0',
  );
  const strict = { 'pyproject.toml': config('addopts = "--strict-config"', 'nonsense = 1') };
  expect(await outputAfter(repo, strict, 3)).toContain('nonsense');
});

test('a test that hangs, deaf to signals, is not verified', async () => {
  const repo = pythonRepo(CALC);
  const output = await outputAfter(
    repo,
    {
      'affected.config.json': { timeoutSeconds: 3 },
      'tests/test_add.py':
        'import signal\ndef test_it():\n    signal.signal(signal.SIGINT, signal.SIG_IGN)\n    signal.pause()\n',
    },
    3,
  );
  expect(output).toContain('time limit');
});

test('no tests is not verified', async () => {
  const repo = pythonRepo(CALC);
  const empty = { 'tests/test_add.py': '', 'tests/test_mul.py': '' };
  expect(await outputAfter(repo, empty, 3)).toContain('pytest found no tests');
  const elsewhere = { 'pyproject.toml': config('python_files = "none.py"') };
  expect(await outputAfter(repo, elsewhere, 3)).toContain('pytest found no tests');
});

test('no pytest, or a declared dependency that is missing, is not verified and blocks nobody', async () => {
  const repo = pythonRepo({
    'pyproject.toml': '[project]\nname = "shop"\ndependencies = ["dep"]\n',
    'test_it.py': asserting('dep', 'import dep'),
  });
  const bin = scratch();
  writeFiles(bin, { git: `#!/bin/sh\nPATH='${process.env.PATH}' exec git "$@"\n` });
  chmodSync(join(bin, 'git'), 0o755);
  const options = { env: { PATH: bin, VIRTUAL_ENV: '', CONDA_PREFIX: '' } };
  const link = join(repo.site, 'shared.pth');

  renameSync(link, `${link}.off`);
  const without = await repo.run(['--all'], options);
  expect(without.exitCode).toBe(3);
  expect(without.tasks[0]?.reason).toMatch(/pytest is not installed.*\.venv/);
  renameSync(`${link}.off`, link);
  expect((await repo.run(['--all'], options)).tasks[0]?.reason).toContain('dep is not installed');
  expect((await repo.edited('test_it.py')).exitCode).toBe(0);
  writeFiles(repo.site, { 'dep.py': '' });
  await repo.teach(options);
});

test('a test that ends the interpreter fails alone', async () => {
  const repo = pythonRepo(CALC);
  for (const [source, said] of [
    [asserting('os._exit(0)', 'import os'), 'exited with code 0'],
    [asserting('ctypes.string_at(0)', 'import ctypes'), 'SIGSEGV'],
    [asserting('pytest.exit("enough", 0)', 'import pytest'), 'enough'],
    ['import os\nos._exit(0)\n', 'exited with code 0'],
  ] as const) {
    repo.write({ 'tests/test_add.py': source });
    const { failed, unverified, tasks } = await repo.run(['--all', '--no-cache']);
    expect.soft([failed, unverified]).toEqual([['tests/test_add.py'], []]);
    expect.soft(tasks.flatMap(({ failures }) => failures)[0]?.message).toContain(said);
  }
  repo.write(CALC);
  await repo.teach();
});
