import {
  digestOf,
  groupBy,
  lineageOf,
  type Edge,
  type Module,
  type WorkspaceView,
} from '@affected/core';
import { layoutOf, packagesIn, type Layout, type Packages } from './layout.ts';
import { canonical, readManifest, type Manifest } from './manifest.ts';

export interface Project {
  module: Module;
  manifest: Manifest;
  hasTests: boolean;
  packages: Packages;
}

/** The packages of a project and its dependencies, and those of the remaining projects. */
export type Sources = Record<'packages' | 'others', Packages>;

export class Projects {
  readonly all: readonly Project[];
  /** Every Python file in the tree. */
  readonly files: readonly string[];
  readonly #byDir: ReadonlyMap<string, Project>;
  readonly #byName: ReadonlyMap<string, Project>;
  readonly #below = new Map<Project, Project[]>();

  constructor(all: readonly Project[], files: readonly string[]) {
    this.all = all;
    this.files = files;
    this.#byDir = new Map(all.map((project) => [project.module.dir, project]));
    this.#byName = new Map(all.map((project) => [project.module.name, project]));
    for (const project of all) this.#below.set(project, []);
    for (const project of all)
      for (const outer of this.around(project.module.dir).slice(1))
        this.#below.get(outer)?.push(project);
  }

  /** The projects that hold the path, the deepest first. */
  around(path: string): Project[] {
    return lineageOf(path).flatMap((dir) => this.#byDir.get(dir) ?? []);
  }

  below(project: Project): readonly Project[] {
    return this.#below.get(project) ?? [];
  }

  /** The project and all that it depends on, itself first. */
  closureOf(project: Project): Project[] {
    const closure = new Set([project]);
    for (const { module } of closure)
      for (const { to } of module.dependencies) closure.add(this.#byName.get(to) ?? project);
    return [...closure];
  }

  /** The nearest first, since the first of a name wins. All count where they share a namespace. */
  sourcesOf(project: Project): Sources {
    const packages = this.closureOf(project).flatMap((member) => member.packages);
    const taken = new Set(packages.map(([name]) => name));
    const others = this.all.flatMap((other) => other.packages).filter(([name]) => !taken.has(name));
    return { packages, others };
  }
}

export class ProjectFinder {
  #found: { key: string; layout: Layout; projects: Projects } | undefined;

  find(view: WorkspaceView, earlier: readonly Module[]): Projects {
    const layout = layoutOf(view.files);
    const taken = layout.python.length > 0 ? earlier.map(({ name }) => name) : [];
    const key = digestOf([layout.definitions.map((file) => view.digest(`file:${file}`)), taken]);
    if (this.#found?.key !== key || this.#found.layout !== layout) {
      const projects = new Projects(findProjects(view, layout, new Set(taken)), layout.python);
      this.#found = { key, layout, projects };
    }
    return this.#found.projects;
  }
}

function findProjects(view: WorkspaceView, { sites }: Layout, taken: Set<string>): Project[] {
  const found = sites.map((site): Project => {
    const { dir, hasTests, requirements } = site;
    const manifest = readManifest(view, dir, requirements);
    const name = manifest.name ?? dir;
    const module = { name, dir, ecosystem: 'python', dependencies: [], isWorkspaceRoot: false };
    return { module, manifest, hasTests, packages: packagesIn(site, manifest) };
  });
  // A stray script does not make a Python project.
  const isReal = ({ manifest, hasTests }: Project): boolean =>
    hasTests || manifest.name !== undefined || manifest.pytestConfig !== undefined;
  if (!found.some(isReal)) return [];

  for (const namesakes of groupBy(found, ({ module }) => module.name))
    for (const { module } of namesakes)
      if (namesakes.length > 1 || taken.has(module.name)) module.name = `${module.dir} (Python)`;

  const byWord = new Map<string, Project[]>();
  for (const project of found)
    for (const word of wordsFor(project)) byWord.set(word, [...(byWord.get(word) ?? []), project]);
  const above = ({ module }: Project): Project[] =>
    lineageOf(module.dir)
      .slice(1)
      .flatMap((dir) => byWord.get(`/${dir}`) ?? []);
  for (const outer of found.flatMap(above))
    outer.module.isWorkspaceRoot = outer.packages.length === 0;

  for (const project of found) {
    const { needs, requires } = project.manifest;
    const outer = above(project);
    const declared = [...requires].flatMap((word) => byWord.get(word) ?? []);
    project.module.dependencies = [...new Set([...declared, ...outer])]
      .filter((other) => other !== project)
      .map((other): Edge => {
        const isNeeded = wordsFor(other).some((word) => needs.has(word));
        const isShared = other.module.isWorkspaceRoot && outer.includes(other);
        return { to: other.module.name, testOnly: !isNeeded && !isShared };
      });
  }
  return found;
}

/** What stands for a project among another's requirements. */
function wordsFor({ module, manifest }: Project): string[] {
  return [`/${module.dir}`, ...(manifest.name === undefined ? [] : [canonical(manifest.name)])];
}
