import { childOf, folderOf, parentOf, type WorkspaceView } from '@affected/core';
import { parse } from 'smol-toml';

/** Where pytest looks for its config, with what shows that a file holds some. */
export const PYTEST_CONFIGS: Record<string, RegExp> = {
  'pytest.toml': /^/,
  '.pytest.toml': /^/,
  'pytest.ini': /^/,
  '.pytest.ini': /^/,
  'pyproject.toml': /^\s*\[tool\.pytest\b/m,
  'tox.ini': /^\[pytest\]/m,
  'setup.cfg': /^\[tool:pytest\]/m,
};

export const REQUIREMENTS =
  /(^|\/)([\w.-]*requirements[\w.-]*\.(txt|in)|Pipfile|environment\.ya?ml)$/;

/** What a project's files say about it. */
export interface Manifest {
  name: string | undefined;
  /** The names and relative paths that it needs at run time, and those with what its tests need. */
  needs: Set<string>;
  requires: Set<string>;
  /** The folders that it names as holding its packages. */
  sourceRoots: string[];
  pytestConfig: string | undefined;
  usesPoetry: boolean;
}

export function readManifest(
  view: WorkspaceView,
  dir: string,
  requirements: readonly string[],
): Manifest {
  const read = (name: string): string =>
    view.files.has(childOf(dir, name)) ? (view.read(childOf(dir, name)) ?? '') : '';
  const toml = parseOrEmpty(read('pyproject.toml'));
  const at = (path: string): unknown =>
    path
      .split('.')
      .reduce<unknown>((value, key) => Reflect.get(Object(value) as object, key), toml);
  const setup = `${read('setup.cfg')}\n${read('setup.py')}`;
  const runtime = JSON.stringify(
    ['project.dependencies', 'project.optional-dependencies', 'tool.poetry.dependencies'].map(at),
  );
  const development = JSON.stringify(
    [
      'dependency-groups',
      'tool.poetry.group',
      'tool.poetry.dev-dependencies',
      'tool.uv.dev-dependencies',
      'tool.uv.sources',
    ].map(at),
  );
  const name =
    at('project.name') ?? at('tool.poetry.name') ?? /\bname\s*=\s*["']?([\w.-]+)/.exec(setup)?.[1];

  const named = [
    'setuptools.packages.find.where',
    'setuptools.package-dir.',
    'maturin.python-source',
    'pdm.build.package-dir',
    'uv.build-backend.module-root',
  ];
  const roots = [
    ...named.flatMap((path) => at(`tool.${path}`)),
    ...[at('tool.poetry.packages')]
      .flat()
      .map((entry): unknown => Reflect.get(Object(entry) as object, 'from')),
    ...[at('tool.hatch.build.targets.wheel.packages')]
      .flat()
      .map((path) => typeof path === 'string' && parentOf(path)),
  ];
  return {
    name: typeof name === 'string' ? name : undefined,
    needs: wordsIn([runtime, setup, read('requirements.txt')], dir),
    requires: wordsIn(
      [runtime, development, setup, ...requirements.map((file) => view.read(file) ?? '')],
      dir,
    ),
    sourceRoots: [
      ...new Set(
        ['src', ...roots.filter((root) => typeof root === 'string')].map((root) =>
          folderOf(childOf(dir, root)),
        ),
      ),
    ],
    pytestConfig: Object.entries(PYTEST_CONFIGS)
      .flatMap(([file, marker]) =>
        view.files.has(childOf(dir, file)) && marker.test(read(file)) ? [read(file)] : [],
      )
      .at(0),
    usesPoetry: at('tool.poetry') !== undefined || view.files.has(childOf(dir, 'poetry.lock')),
  };
}

/** The form in which two spellings of a distribution's name are equal. */
export function canonical(name: string): string {
  return name.toLowerCase().replace(/[-_.]+/g, '-');
}

/** Every requirement syntax has a name or a path in it, and an edge too many does no harm. */
function wordsIn(texts: string[], dir: string): Set<string> {
  const text = texts.join('\n').replace(/(^|\s)#.*/g, '');
  const paths = (text.match(/(?<![\w.])\.\.?\/[\w./-]+/g) ?? []).map((path) =>
    folderOf(childOf(dir, path)),
  );
  return new Set([
    ...(text.match(/[A-Za-z][\w.-]*/g) ?? []).map(canonical),
    ...paths.map((path) => `/${path}`),
  ]);
}

/** pytest reports a file that is not valid, with its line. */
function parseOrEmpty(text: string): unknown {
  try {
    return parse(text);
  } catch {
    return {};
  }
}
