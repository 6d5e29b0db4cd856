import {
  digestOf,
  isWithin,
  lineageOf,
  nameOf,
  parentOf,
  stemOf,
  type Edge,
  type Module,
  type WorkspaceView,
} from '@affected/core';
import {
  canonical,
  PYTEST_CONFIGS,
  readManifest,
  REQUIREMENTS,
  type Manifest,
} from './manifest.ts';

const MARKERS = [
  ...Object.keys(PYTEST_CONFIGS),
  'setup.py',
  'manage.py',
  'requirements.txt',
  'Pipfile',
];
/** A config in one of these belongs to the project above. */
const NO_PROJECT = /(^|\/)_*(tests?|testing|fixtures?|testdata|docs?|requirements)_*(\/|$)/;
const TEST_FILE = /(^|\/)(test_[^/]*|[^/]*_test|conftest)\.py$/;
const NOT_SHIPPED =
  /^(tests?|testing|docs?|examples?|scripts|tools|benchmarks?|migrations|conftest|setup)$/;

export interface Project {
  module: Module;
  manifest: Manifest;
  hasTests: boolean;
  /** The top-level names that it provides, each with the folder that holds it. */
  packages: [name: string, folder: string][];
}

/** The packages of a project and its dependencies, and those of the remaining projects. */
export type Sources = Record<'packages' | 'others', Project['packages']>;

export class Projects {
  readonly all: readonly Project[];
  /** Every Python file in the tree. */
  readonly files: readonly string[];
  readonly #byDir: ReadonlyMap<string, Project>;

  constructor(all: readonly Project[], files: readonly string[]) {
    this.all = all;
    this.files = files;
    this.#byDir = new Map(all.map((project) => [project.module.dir, project]));
  }

  /** The projects that hold the path, the deepest first. */
  around(path: string): Project[] {
    return lineageOf(path).flatMap((dir) => this.#byDir.get(dir) ?? []);
  }

  /** The project and all that it depends on, itself first. */
  closureOf(project: Project): Project[] {
    const closure = new Set([project]);
    for (const { module } of closure) {
      for (const other of this.all)
        if (module.dependencies.some(({ to }) => to === other.module.name)) closure.add(other);
    }
    return [...closure];
  }

  /** The nearest first, since the first of a name wins. All count where they share a namespace. */
  sourcesOf(project: Project): Sources {
    const packages = this.closureOf(project).flatMap((member) => member.packages);
    const others = this.all
      .flatMap((other) => other.packages)
      .filter(([name]) => !packages.some(([taken]) => taken === name));
    return { packages, others };
  }
}

export class ProjectFinder {
  #layout: { files: ReadonlySet<string>; python: string[]; definitions: string[] } | undefined;
  #found: { key: string; files: string[]; projects: Projects } | undefined;

  find(view: WorkspaceView, earlier: readonly Module[]): Projects {
    if (this.#layout?.files !== view.files) {
      const python = [...view.files].filter((file) => file.endsWith('.py'));
      const definitions =
        python.length === 0
          ? []
          : [...view.files].filter(
              (file) => MARKERS.includes(nameOf(file)) || REQUIREMENTS.test(file),
            );
      this.#layout = { files: view.files, python, definitions };
    }
    const { python, definitions } = this.#layout;
    const taken = earlier.map(({ name }) => name);
    const key = digestOf([
      definitions.map((file) => view.digest(`file:${file}`)),
      python.length > 0 && taken,
    ]);
    if (this.#found?.key !== key || this.#found.files !== python) {
      this.#found = {
        key,
        files: python,
        projects: new Projects(findProjects(view, python, definitions, taken), python),
      };
    }
    return this.#found.projects;
  }
}

function findProjects(
  view: WorkspaceView,
  python: string[],
  definitions: string[],
  taken: string[],
): Project[] {
  const marked = definitions
    .filter((file) => MARKERS.includes(nameOf(file)))
    .map(parentOf)
    .filter((dir) => !NO_PROJECT.test(dir) && !view.files.has(`${dir}/__init__.py`));
  const dirs = new Set(['.', ...marked]);
  const ownerOf = (file: string): string =>
    lineageOf(parentOf(file)).find((dir) => dirs.has(dir)) ?? '.';
  const filesByDir = new Map<string, string[]>([...dirs].map((dir) => [dir, []]));
  for (const file of python) filesByDir.get(ownerOf(file))?.push(file);

  const found = [...filesByDir]
    .filter(([dir, files]) => dir === '.' || files.length > 0)
    .map(([dir, files]) => {
      const manifest = readManifest(
        view,
        dir,
        definitions.filter((file) => REQUIREMENTS.test(file) && ownerOf(file) === dir),
      );
      const hasTests = files.some((file) => TEST_FILE.test(file));
      return { dir, manifest, hasTests, packages: packagesIn(dir, files, manifest) };
    });
  // A stray script does not make a Python project.
  if (
    python.length === 0 ||
    !found.some(
      ({ manifest, hasTests }) => hasTests || manifest.name || manifest.pytestConfig !== undefined,
    )
  )
    return [];

  const names = new Map(
    found.map((one) => {
      const name = one.manifest.name ?? one.dir;
      const isUnique =
        !taken.includes(name) &&
        found.every((other) => other === one || other.manifest.name !== name);
      return [one, isUnique ? name : `${one.dir} (Python)`];
    }),
  );
  const isRoot = (one: (typeof found)[number]): boolean =>
    one.packages.length === 0 &&
    found.some((other) => other !== one && isWithin(one.dir, other.dir));

  return found.map((one): Project => {
    const dependencies = found.flatMap((other): Edge[] => {
      const isIn = (words: Set<string>): boolean =>
        words.has(`/${other.dir}`) || words.has(canonical(other.manifest.name ?? '/'));
      const isAbove = isWithin(other.dir, one.dir);
      if (other === one || !(isAbove || isIn(one.manifest.requires))) return [];
      return [
        {
          to: names.get(other) ?? '',
          testOnly: !isIn(one.manifest.needs) && !(isAbove && isRoot(other)),
        },
      ];
    });
    const module = {
      name: names.get(one) ?? '',
      dir: one.dir,
      ecosystem: 'python',
      dependencies,
      isWorkspaceRoot: isRoot(one),
    };
    return { module, manifest: one.manifest, hasTests: one.hasTests, packages: one.packages };
  });
}

/** All that lies in a source root; in a flat layout, packages and whatever bears the project's name. */
function packagesIn(
  dir: string,
  files: string[],
  { name, sourceRoots }: Manifest,
): Project['packages'] {
  const packages = new Map<string, string>();
  for (const file of files) {
    const root =
      sourceRoots.find(
        (folder) =>
          folder !== dir && isWithin(folder, file) && !files.includes(`${folder}/__init__.py`),
      ) ?? dir;
    const [first = '', second] = file.slice(root === '.' ? 0 : root.length + 1).split('/');
    const top = stemOf(first);
    const isNamesake = name !== undefined && `${canonical(name)}-`.startsWith(`${canonical(top)}-`);
    if (
      (root !== dir || second === '__init__.py' || isNamesake) &&
      /^\w+$/.test(top) &&
      !NOT_SHIPPED.test(top)
    )
      packages.set(top, root);
  }
  return [...packages];
}
