import { existsSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { commitWorkspace, writeFiles, type Files } from '../../support/npm-workspace.ts';
import type { Command } from '../../support/timed-command.ts';

const IN_ENVIRONMENT = process.platform === 'win32' ? 'Scripts/python.exe' : 'bin/python';

/** The repository's `.venv`, else the active environment, else PATH. */
export function interpreterOf(root: string): string {
  const environments = [join(root, '.venv'), process.env.VIRTUAL_ENV ?? []].flat();
  const found = environments.map((folder) => join(folder, IN_ENVIRONMENT)).find(existsSync);
  return found ?? (process.platform === 'win32' ? 'python' : 'python3');
}

export function pytestCommand(root: string, args: string[] = []): Command {
  return { file: interpreterOf(root), args: ['-m', 'pytest', ...args], cwd: root };
}

/** Writes and commits a project whose `.venv` is a link to `environment`. */
export async function createProject(
  root: string,
  files: Files,
  environment: string,
): Promise<void> {
  writeFiles(root, {
    '.gitignore': '.venv\n__pycache__/\n.pytest_cache/\n.testmondata*\n',
    ...files,
  });
  symlinkSync(environment, join(root, '.venv'), 'junction');
  await commitWorkspace(root);
}
