import {
  childOf,
  filesByFolder,
  isWithin,
  nameOf,
  parentOf,
  perObject,
  stemOf,
} from '@affected/core';
import { canonical, PYTEST_CONFIGS, REQUIREMENTS, type Manifest } from './manifest.ts';

const MARKERS = new Set([
  ...Object.keys(PYTEST_CONFIGS),
  'setup.py',
  'manage.py',
  'requirements.txt',
  'Pipfile',
]);
/** Spares most files a closer look. */
const MAY_DEFINE = /\.(toml|ini|cfg|txt|in|ya?ml)$|(Pipfile|setup\.py|manage\.py)$/;
/** A config in one of these belongs to the project above. */
const NO_PROJECT = /(^|\/)_*(tests?|testing|fixtures?|testdata|docs?|requirements)_*(\/|$)/;
const TEST_FILE = /(^|\/)(test_[^/]*|[^/]*_test|conftest)\.py$/;
const NOT_SHIPPED =
  /^(tests?|testing|docs?|examples?|scripts|tools|benchmarks?|migrations|conftest|setup)$/;

/** A project's folder, as far as the names of files tell. */
export interface Site {
  dir: string;
  /** Its Python files, by the folder that they lie in. */
  folders: Map<string, string[]>;
  requirements: string[];
  hasTests: boolean;
}

export interface Layout {
  python: string[];
  /** The files whose text describes a project. */
  definitions: string[];
  sites: Site[];
}

/** The top-level names that a project provides, each with the folder that holds it. */
export type Packages = [name: string, folder: string][];

export const layoutOf = perObject((files: ReadonlySet<string>): Layout => {
  const folders = new Map<string, string[]>();
  for (const [folder, inside] of filesByFolder(files)) {
    const python = inside.filter((file) => file.endsWith('.py'));
    if (python.length > 0) folders.set(folder, python);
  }
  if (folders.size === 0) return { python: [], definitions: [], sites: [] };

  const isMarker = (file: string): boolean => MARKERS.has(nameOf(file));
  const definitions = [...files].filter(
    (file) => MAY_DEFINE.test(file) && (isMarker(file) || REQUIREMENTS.test(file)),
  );
  const marked = definitions
    .filter(isMarker)
    .map(parentOf)
    .filter((dir) => !NO_PROJECT.test(dir) && !files.has(`${dir}/__init__.py`));
  const owners = new Map<string, Site>(
    ['.', ...marked].map((dir) => [
      dir,
      { dir, folders: new Map(), requirements: [], hasTests: false },
    ]),
  );
  const sites = [...owners.values()];
  const ownerOf = (dir: string): Site =>
    owners.getOrInsertComputed(dir, () => ownerOf(parentOf(dir)));
  for (const [folder, python] of folders) {
    const site = ownerOf(folder);
    site.folders.set(folder, python);
    site.hasTests ||= python.some((file) => TEST_FILE.test(file));
  }
  for (const file of definitions)
    if (REQUIREMENTS.test(file)) ownerOf(parentOf(file)).requirements.push(file);
  return {
    python: [...folders.values()].flat(),
    definitions,
    sites: sites.filter(({ dir, folders: own }) => dir === '.' || own.size > 0),
  };
});

/** All that lies in a source root; in a flat layout, packages and whatever bears the project's name. */
export function packagesIn({ dir, folders }: Site, { name, sourceRoots }: Manifest): Packages {
  const isPackage = (folder: string): boolean =>
    folders.get(folder)?.includes(childOf(folder, '__init__.py')) === true;
  const roots = sourceRoots.filter((folder) => folder !== dir && !isPackage(folder));
  const packages = new Map<string, string>();
  for (const [folder, files] of folders) {
    const root = roots.find((candidate) => isWithin(candidate, folder)) ?? dir;
    const tops =
      folder === root
        ? files.map((file) => stemOf(nameOf(file)))
        : folder.slice(childOf(root, '').length).split('/', 1);
    for (const top of tops) {
      if (packages.get(top) === root || !/^\w+$/.test(top) || NOT_SHIPPED.test(top)) continue;
      const isNamesake = `${canonical(name ?? '/')}-`.startsWith(`${canonical(top)}-`);
      if (root !== dir || isNamesake || isPackage(childOf(root, top))) packages.set(top, root);
    }
  }
  return [...packages];
}
