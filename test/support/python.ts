import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { checkout } from './tools.ts';

/** The newest and the oldest set-up that the adapter supports. Projects bring their own interpreter. */
export const PYTHONS = {
  current: {
    versions: ['3.15'],
    packages: [
      'pytest==9.2.0',
      'pytest-xdist',
      'pytest-cov',
      'ruff==0.17.9',
      'black',
      'mypy==2.5.0',
    ],
  },
  oldest: { versions: ['3.9', '3.10', '3.11'], packages: ['pytest==7.4.4'] },
};
export type PythonName = keyof typeof PYTHONS;

/** The folder of a virtual environment in the ignored `.tools`, made on first use. */
export function pythonEnvironment(name: PythonName): string {
  return installPython(name, PYTHONS[name].versions, PYTHONS[name].packages);
}

export function installPython(name: string, versions: string[], packages: string[]): string {
  const folder = join(checkout, '.tools', `python-${name}`);
  const stamp = join(folder, '.installed-packages');
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === packages.join()) return folder;
  rmSync(folder, { recursive: true, force: true });
  execaSync(findPython(versions), ['-m', 'venv', folder]);
  execaSync(join(folder, 'bin', 'python'), ['-m', 'pip', 'install', '--quiet', ...packages]);
  writeFileSync(stamp, packages.join());
  return folder;
}

/** From PATH or pyenv, else installed into `.tools` by uv or micromamba. */
function findPython(versions: string[]): string {
  const output = (program: string, ...args: string[]): string | undefined => {
    const { failed, stdout } = execaSync(program, args, { reject: false });
    return failed ? undefined : stdout;
  };
  const pyenv = join(output('pyenv', 'root') ?? checkout, 'versions');
  const fromPyenv = existsSync(pyenv) ? readdirSync(pyenv) : [];
  const candidates = versions.flatMap((version) => [
    `python${version}`,
    ...fromPyenv
      .filter((name) => name.startsWith(`${version}.`))
      .map((name) => join(pyenv, name, 'bin', 'python')),
  ]);
  const found = candidates.find((python) => output(python, '-c', 'import ensurepip') !== undefined);
  if (found) return found;

  const version = versions[0] ?? '';
  const home = join(checkout, '.tools', `cpython-${version}`);
  const installed = (): string | undefined =>
    (existsSync(home) ? ['.', ...readdirSync(home)] : [])
      .map((name) => join(home, name, 'bin', 'python3'))
      .find((path) => existsSync(path));
  if (!installed()) output('uv', 'python', 'install', '--no-bin', '--install-dir', home, version);
  if (!installed())
    output('micromamba', 'create', '-y', '-p', home, '-c', 'conda-forge', `python=${version}`);
  const python = installed();
  if (python) return python;
  throw new Error(
    `The tests need Python ${versions.join(' or ')}, or uv or micromamba to install it.`,
  );
}
