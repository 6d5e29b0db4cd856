import {
  childOf,
  isInert,
  isWithin,
  lineageOf,
  type Input,
  type Module,
  type ModuleGraph,
} from '@affected/core';
import { isAmong, withParents } from './folders.ts';
import type { Modules } from './modules.ts';
import type { Model, Project } from './protocol.ts';
import type { Sources } from './sources.ts';
import type { TestTarget } from './targets.ts';
import { taskGraphOf, type Target } from './task-graph.ts';

/** What some adapter takes for source. The core watches every other file in a module's reach. */
const CODE = '*.{java,kt,groovy,scala,js,jsx,mjs,cjs,ts,tsx,mts,cts,vue,svelte,py}';
const IS_CODE = /\.(java|kt|groovy|scala|[cm]?[jt]sx?|vue|svelte|py)$/;
const GLOB_SYNTAX = /[*?[\]{}()!]/;

/** The modules and files that a target may use. Reflection can reach any of them. */
export class Reach {
  /** The folders of all code but tests. */
  readonly mainRoots: ReadonlySet<string>;
  readonly #model: Model;
  readonly #modules: Modules;
  readonly #graph: ModuleGraph;
  readonly #sharedScripts: readonly string[];
  readonly #sources: Sources;
  readonly #holdProjects: ReadonlySet<string>;
  readonly #codeRoots: ReadonlySet<string>;
  /** The folders that hold a source folder or a module. */
  readonly #mixed: ReadonlySet<string>;
  readonly #projectsOf = new Map<Module, Project[]>();
  readonly #codeRootsOf = new Map<Module, string[]>();
  readonly #looseOf = new Map<Module, string[]>();
  readonly #closures = new Map<Project, Set<string>>();
  /** Targets share most of their inputs, so each is held once. */
  readonly #globs = new Map<string, Input>();

  constructor(
    model: Model,
    modules: Modules,
    graph: ModuleGraph,
    sharedScripts: readonly string[],
    sources: Sources,
  ) {
    this.#model = model;
    this.#modules = modules;
    this.#graph = graph;
    this.#sharedScripts = sharedScripts;
    this.#sources = sources;
    const compilers = model.projects.flatMap((one) => one.compilers);
    const main = compilers.filter(({ path }) => !taskGraphOf(model).compilesTests(path));
    this.mainRoots = new Set(main.flatMap((one) => one.sources));
    this.#holdProjects = withParents(model.projects.map(({ dir }) => dir));
    const roots = compilers.flatMap((one) => one.sources);
    this.#codeRoots = new Set(roots.filter((root) => !this.#holdProjects.has(root)));
    const dirs = [...graph.modules.values()].map(({ dir }) => dir);
    this.#mixed = withParents([...this.#codeRoots, ...dirs]);
    for (const project of model.projects)
      this.#projectsOf.getOrInsert(modules.of(project), []).push(project);
    for (const root of this.#codeRoots)
      for (const owner of sources.has(root) ? graph.ownersOf(root) : [])
        this.#codeRootsOf.getOrInsert(owner, []).push(root);
  }

  /** The names of the modules that the project's tests can reach. */
  closureOf(project: Project): ReadonlySet<string> {
    const { name } = this.#modules.of(project);
    return this.#closures.getOrInsertComputed(project, () => this.#graph.closureOf(name));
  }

  includes(project: Project, file: string): boolean {
    return this.#graph.ownersOf(file).some(({ name }) => this.closureOf(project).has(name));
  }

  /** Whether the file belongs only to modules that none of the build's projects uses. */
  isApart(file: string): boolean {
    const owners = this.#graph.ownersOf(file);
    const isUsed = (owner: Module): boolean =>
      this.#modules.own.includes(owner) ||
      this.#model.projects.some((project) => this.closureOf(project).has(owner.name));
    return owners.length > 0 && !owners.some(isUsed);
  }

  /** The folders of the libraries in its reach that can change with no change to the build. */
  movingIn({ project }: Target): string[] {
    return this.#projectsIn(this.#modulesOf(project)).flatMap(({ moving }) => moving);
  }

  /** All but the sources of the target's own tests. */
  inputsOf(target: Target | TestTarget): Input[] {
    const closure = this.#modulesOf(target.project);
    const testRoots = 'testRoots' in target ? target.testRoots : [];
    const roots = [...target.roots, ...this.#unseenRoots(target, closure)];
    const isRead = (module: Module): boolean =>
      !this.#isSide(module) ||
      target.isOpen ||
      !(target.path in this.#model.tasks) ||
      [...testRoots, ...roots].some(
        (root) => isWithin(module.dir, root) || isWithin(root, module.dir),
      );
    const modules = closure.filter(isRead);
    const paths = new Set([
      // Above a project lie build folders, so what is there counts module by module.
      ...[...roots, ...modules.flatMap((one) => this.#codeRootsOf.get(one) ?? [])].filter(
        (root) =>
          !this.#holdProjects.has(root) && (!testRoots.includes(root) || this.mainRoots.has(root)),
      ),
      ...this.#sharedScripts,
      ...modules.flatMap((one) => this.#looseOf.getOrInsertComputed(one, () => this.#looseIn(one))),
      ...this.movingIn(target),
      // Git ignores them, and libraries load them.
      ...lineageOf(target.project.dir).map((dir) => childOf(dir, '.env')),
    ]);
    return [...paths]
      .sort()
      .map((path) => this.#globs.getOrInsertComputed(path, (): Input => `glob:${path}`));
  }

  #modulesOf(project: Project): Module[] {
    return [...this.closureOf(project)].flatMap((name) => this.#graph.modules.get(name) ?? []);
  }

  #projectsIn(modules: readonly Module[]): Project[] {
    return modules.flatMap((module) => this.#projectsOf.get(module) ?? []);
  }

  #isSide(module: Module): boolean {
    return this.#modules.sides.get(module.dir) === module;
  }

  /** The inputs of the projects that only an artifact transform leads to. */
  #unseenRoots(target: Target, closure: readonly Module[]): string[] {
    return this.#projectsIn(closure)
      .filter(({ path }) => !target.projects.has(path))
      .flatMap(({ path }) => taskGraphOf(this.#model).inputsIn(path))
      .filter((root) => !this.#graph.ownersOf(root).some((owner) => this.#isSide(owner)));
  }

  /** The module's files outside its source folders, in as few patterns as leave other modules out. */
  #looseIn(module: Module): string[] {
    const counts = (file: string): boolean =>
      module.isWorkspaceRoot ? IS_CODE.test(file) : !isInert(file);
    const isOwn = (path: string): boolean => this.#graph.ownersOf(path).includes(module);
    const patternsIn = (folder: string): string[] => {
      if (this.#codeRoots.has(folder) || !isOwn(folder)) return [];
      if (this.#mixed.has(folder))
        return [
          ...this.#sources.filesIn(folder).filter((file) => counts(file) && isOwn(file)),
          ...this.#sources.foldersIn(folder).flatMap(patternsIn),
        ];
      if (!this.#sources.has(folder, counts)) return [];
      if (GLOB_SYNTAX.test(folder) || /(^|\/)src\//.test(folder)) return [folder];
      return [childOf(folder, `**/${module.isWorkspaceRoot ? CODE : '!(*.md)'}`)];
    };
    return isAmong(this.#codeRoots, module.dir) ? [] : patternsIn(module.dir);
  }
}
