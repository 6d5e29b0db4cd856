import {
  childOf,
  isWithin,
  lineageOf,
  ModuleGraph,
  nameOf,
  parentOf,
  type Module,
} from '@affected/core';
import { ECOSYSTEM, type Build } from './build.ts';
import type { Model, Project } from './protocol.ts';
import type { Sources } from './sources.ts';
import type { TestTarget } from './targets.ts';
import { taskGraphOf, type TaskGraph } from './task-graph.ts';

const FOR_TESTS = /(^test|Test)(\p{Lu}|$)/u;

/**
 * A build's modules. Beside its projects there are side modules: test folders, whose changes must not
 * reach a project's dependents; a root project's sources, which must not reach all of its members; and
 * scripts that must reach more than the project they lie in.
 */
export class Modules {
  readonly own: Module[] = [];
  /** Without those that another build has described. */
  readonly projects: Project[] = [];
  /** Folders that count only for the tasks which read them, by their paths. */
  readonly sides = new Map<string, Module>();
  readonly #byProject = new Map<string, { module: Module; project: Project }>();
  /** Our own modules at or below each folder. */
  readonly #below = new Map<string, Module[]>();
  /** Module to dependency to whether the edge is test-only. */
  readonly #edges = new Map<Module, Map<string, boolean>>();
  readonly #model: Model;
  readonly #tasks: TaskGraph;
  readonly #earlier: readonly Module[];
  readonly #sources: Sources;

  constructor(build: Build, model: Model, earlier: readonly Module[], sources: Sources) {
    this.#model = model;
    this.#tasks = taskGraphOf(model);
    this.#earlier = earlier;
    this.#sources = sources;
    // Two builds can include the same one.
    const described = new Map(
      earlier.filter(({ ecosystem }) => ecosystem === ECOSYSTEM).map((one) => [one.dir, one]),
    );
    for (const project of model.projects) {
      let module = described.get(project.dir);
      if (!module) {
        module = this.#add(build.moduleNameOf(project.path), project.dir);
        module.isWorkspaceRoot = this.#hasMembers(project);
        this.projects.push(project);
      }
      this.#byProject.set(project.path, { module, project });
    }
  }

  of({ path }: Pick<Project, 'path'>): Module {
    const module = this.#byProject.get(path)?.module;
    if (!module) throw new Error(`Gradle's model has no project ${path}`);
    return module;
  }

  /** Adds the side modules and every edge. `shared` are the scripts that concern all projects. */
  link(targets: readonly TestTarget[], shared: readonly string[]): ModuleGraph {
    for (const project of this.projects)
      for (const folder of this.#sideFoldersOf(project)) this.#addSide(folder);
    const root = this.of({ path: ':' });
    const before = this.#graph();
    const common = [
      root,
      ...this.#model.projects.filter(({ isLogic }) => isLogic).map((one) => this.of(one)),
      ...shared
        .filter((file) => this.#sources.has(file) && !before.ownersOf(file).includes(root))
        .map((file) => this.#add(file, file)),
    ];
    for (const path of new Set(targets.flatMap(({ roots }) => roots)))
      if (before.ownersOf(path).length === 0 && this.#sources.has(path)) this.#addSide(path);

    // Test fixtures pass their dependencies on, and the task graph may not show that for Android.
    const hasAndroid = targets.some(({ isAndroid }) => isAndroid);
    const isTestOnly = (configuration: string): boolean =>
      FOR_TESTS.test(configuration) && !(hasAndroid && /testFixtures/i.test(configuration));
    const tops = this.#model.projects.filter(({ dir, rootDir }) => dir === rootDir);
    for (const project of this.projects) {
      const home = tops.filter(({ dir }) => dir === project.rootDir).map((top) => this.of(top));
      this.#connect(project, [...common, ...home], false);
      for (const { path, configuration } of project.dependencies)
        this.#connect(project, this.#withSources(path), isTestOnly(configuration));
      if (tops.length > 1) this.#connect(project, this.#includedBy(project), false);
    }
    const graph = this.#graph();
    const readers = new Map<string, Module[]>();
    const modulesAt = (path: string): Module[] =>
      readers.getOrInsertComputed(path, () => [
        ...graph.ownersOf(path),
        ...(this.#below.get(path) ?? []),
      ]);
    for (const target of targets) {
      const known = graph.closureOf(this.of(target.project).name);
      const needed = this.#neededBy(target, modulesAt).filter(({ name }) => !known.has(name));
      this.#connect(target.project, needed, true);
    }
    return this.#graph();
  }

  #graph(): ModuleGraph {
    for (const [module, edges] of this.#edges)
      module.dependencies = [...edges].map(([to, testOnly]) => ({ to, testOnly }));
    return new ModuleGraph([...this.#earlier, ...this.own]);
  }

  /** Gradle's task graph has the last word: it shows included builds, substitutions and generators. */
  #neededBy(target: TestTarget, modulesAt: (path: string) => Module[]): Module[] {
    // The graph does not show what an artifact transform needs, and Android's classpaths go through them.
    const unseen = this.#model.projects.filter(
      ({ rootDir }) => target.isOpen || (target.isAndroid && rootDir !== target.project.rootDir),
    );
    return [
      ...[...target.projects].flatMap((path) => this.#byProject.get(path)?.module ?? []),
      ...unseen.map((project) => this.of(project)),
      ...[...target.roots, ...target.testRoots].flatMap(modulesAt),
      ...(target.isOpen ? this.sides.values() : []),
    ];
  }

  /** The projects of other builds that its own code is compiled against. Scripts name them as libraries. */
  #includedBy(project: Project): Module[] {
    return project.compilers
      .filter(({ path }) => !this.#tasks.compilesTests(path))
      .flatMap(({ path }) => [...this.#tasks.targetOf(path, project).projects])
      .flatMap((path) => this.#byProject.get(path) ?? [])
      .filter((other) => other.project.rootDir !== project.rootDir)
      .map(({ module }) => module);
  }

  #withSources(path: string): Module[] {
    const module = this.of({ path });
    return [module, this.sides.get(childOf(module.dir, 'src/main')) ?? []].flat();
  }

  #connect(project: Project, modules: readonly Module[], testOnly: boolean): void {
    const from = this.of(project);
    const edges = this.#edges.getOrInsertComputed(from, () => new Map());
    for (const { name } of modules)
      if (name !== from.name) edges.set(name, testOnly && edges.get(name) !== false);
  }

  #hasMembers({ path, dir, rootDir }: Project): boolean {
    const isMember = (other: Project): boolean => path === ':' || other.rootDir === dir;
    return dir === rootDir && this.#model.projects.filter(isMember).length > 1;
  }

  #sideFoldersOf(project: Project): string[] {
    const { isWorkspaceRoot } = this.of(project);
    const foldersOf = (areSide: boolean): string[] =>
      project.compilers
        .filter(({ path }) => areSide === (isWorkspaceRoot || this.#tasks.compilesTests(path)))
        .flatMap(({ sources }) => sources)
        // A source set's resources lie beside its code.
        .map((root) => (nameOf(parentOf(parentOf(root))) === 'src' ? parentOf(root) : root));
    const main = foldersOf(false);
    return [...new Set(foldersOf(true))].filter(
      (folder) =>
        isWithin(project.dir, folder) &&
        this.#sources.has(folder) &&
        !this.#below.has(folder) &&
        !main.some((other) => isWithin(folder, other)),
    );
  }

  #addSide(folder: string): void {
    this.sides.set(folder, this.#add(folder, folder));
  }

  #add(name: string, dir: string): Module {
    const module = { name, dir, ecosystem: ECOSYSTEM, dependencies: [], isWorkspaceRoot: false };
    this.own.push(module);
    for (const folder of lineageOf(dir)) this.#below.getOrInsert(folder, []).push(module);
    return module;
  }
}
