import { createEnvironment } from '../pytest/project.ts';
import type { Files } from '../support/npm-workspace.ts';
import { Repo } from '../support/repo.ts';

export const IGNORED = 'node_modules\n.venv\n__pycache__\n';

/** Installs Vitest, Jest and pytest for a workspace, and links its packages. */
export function installAll(repo: Repo, files: Files): void {
  repo.install(files, 'vitest4');
  repo.install({}, 'jest29');
  createEnvironment(repo.path('.venv'), 'current');
}

export function mixedRepo(files: Files): Repo {
  const repo = Repo.create({ '.gitignore': IGNORED, ...files }, null);
  installAll(repo, files);
  return repo;
}

export const JS_SOURCE = 'packages/core/double.js';
export const PY_SOURCE = 'service/double.py';
export const TESTS = [
  'packages/new/double.test.js',
  'packages/old/double.test.js',
  'service/test_double.py',
];

/** One test under each of Vitest, Jest and pytest. Each fails unless its source holds `2 * n` or the like. */
export const MIXED: Files = {
  'package.json': { workspaces: ['packages/*'] },
  'packages/core/package.json': { name: 'core', main: 'double.js' },
  [JS_SOURCE]: 'exports.double = (n) => {\n  return 2 * n;\n};\n',
  'packages/new/package.json': {
    name: 'new',
    scripts: { test: 'vitest run' },
    dependencies: { core: '*' },
  },
  'packages/new/double.test.js': `import { double } from 'core';
import { expect, test } from 'vitest';
test('doubles', () => expect(double(5)).toBe(10));
`,
  'packages/old/package.json': {
    name: 'old',
    scripts: { test: 'jest' },
    dependencies: { core: '*' },
  },
  'packages/old/double.test.js': `const { double } = require('core');
test('doubles', () => expect(double(5)).toBe(10));
`,
  'service/pyproject.toml': '[project]\nname = "service"\n\n[tool.pytest.ini_options]\n',
  [PY_SOURCE]: 'def double(n):\n    return 2 * n\n',
  'service/test_double.py':
    'from double import double\n\n\ndef test_doubles():\n    assert double(5) == 10\n',
};
