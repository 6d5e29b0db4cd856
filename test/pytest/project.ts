import { mkdirSync, readdirSync, readFileSync, realpathSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { writeFiles, type Files } from '../support/npm-workspace.ts';
import { pythonEnvironment, type PythonName } from '../support/python.ts';
import { Repo } from '../support/repo.ts';

export const BOTH: PythonName[] = ['current', 'oldest'];

/**
 * A virtual environment that borrows its packages from a shared one, so that it costs nothing and a
 * test can install more. Returns its site-packages.
 */
export function createEnvironment(folder: string, name: PythonName, hasPytest = true): string {
  const shared = pythonEnvironment(name);
  const packages = join('lib', readdirSync(join(shared, 'lib'))[0] ?? '', 'site-packages');
  writeFiles(folder, {
    'pyvenv.cfg': readFileSync(join(shared, 'pyvenv.cfg'), 'utf8'),
    [join(packages, 'shared.pth')]: hasPytest ? join(shared, packages) : '',
  });
  mkdirSync(join(folder, 'bin'));
  symlinkSync(realpathSync(join(shared, 'bin', 'python')), join(folder, 'bin', 'python'));
  return join(folder, packages);
}

/** A committed project with its own `.venv`, and that environment's site-packages. */
export function pythonRepo(files: Files, name: PythonName = 'current'): Repo & { site: string } {
  const repo = Repo.create(
    { '.gitignore': '.venv\n__pycache__\nignored\n', 'pyproject.toml': config(), ...files },
    null,
  );
  return Object.assign(repo, { site: createEnvironment(repo.path('.venv'), name) });
}

export function config(...lines: string[]): string {
  return ['[tool.pytest.ini_options]', ...lines, ''].join('\n');
}

/** A test file with these top-level lines and one assertion. */
export function asserting(condition: string, head = '', fixtures = ''): string {
  return `${head}\n\ndef test_it(${fixtures}):\n    assert ${condition}\n`;
}

/** Makes each edit in turn on top of the last, and expects that exactly these files then fail anew. */
export async function expectBreaks(repo: Repo, edits: [Files, string[]][]): Promise<void> {
  let known: string[] = [];
  for (const [files, broken] of edits) {
    repo.write(files);
    const { failed } = await repo.run();
    const fresh = failed.filter((file) => !known.includes(file));
    expect.soft(fresh, Object.keys(files).join()).toEqual(broken);
    known = failed;
  }
}

export const CALC = {
  'calc.py': 'def add(a, b):\n    return a + b\n\n\ndef mul(a, b):\n    return a * b\n',
  'tests/test_add.py': asserting('add(2, 3) == 5', 'from calc import add'),
  'tests/test_mul.py': asserting('mul(2, 3) == 6', 'from calc import mul'),
};
