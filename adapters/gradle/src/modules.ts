import {
  childOf,
  isWithin,
  ModuleGraph,
  nameOf,
  parentOf,
  type Edge,
  type Module,
  type WorkspaceView,
} from '@affected/core';
import { ECOSYSTEM, type Build } from './build.ts';
import { discover } from './discovery.ts';
import type { Model, Project } from './protocol.ts';
import type { Sources } from './sources.ts';
import { projectsIn, targetOf, testCompilersIn, type TestTarget } from './targets.ts';

const FOR_TESTS = /(^test|Test)(\p{Lu}|$)/u;
const CONFIGURES_OTHERS =
  /\b(allprojects|subprojects|evaluationDependsOn|rootProject\.(ext|tasks))|\bgradle\.(after|before|projects|task)|\bproject\([^)]*\)\s*(\{|\.(afterEvaluate|tasks|ext|dependencies|configurations))/;

/**
 * A build's modules. Beside its projects there are side modules: test folders, whose changes must not
 * reach a project's dependents; a root project's sources, which must not reach all of its members; and
 * scripts that must reach more than the project they lie in.
 */
export class Modules {
  readonly own: Module[] = [];
  /** Folders that count only for the tasks which read them. */
  readonly sides = new Set<Module>();
  readonly #byProject = new Map<string, Module>();
  readonly #model: Model;
  readonly #earlier: readonly Module[];
  readonly #sources: Sources;
  readonly #isForTests: (task: string) => boolean;

  constructor(build: Build, model: Model, earlier: readonly Module[], sources: Sources) {
    this.#model = model;
    this.#earlier = earlier;
    this.#sources = sources;
    this.#isForTests = testCompilersIn(model);
    for (const project of model.projects) {
      // Two builds can include the same one.
      const shared = earlier.find(
        ({ dir, ecosystem }) => dir === project.dir && ecosystem === ECOSYSTEM,
      );
      const module = shared ?? this.#add(build.moduleNameOf(project.path), project.dir);
      if (!shared) module.isWorkspaceRoot = this.#hasMembers(project);
      this.#byProject.set(project.path, module);
    }
  }

  of({ path }: Pick<Project, 'path'>): Module {
    const module = this.#byProject.get(path);
    if (!module) throw new Error(`Gradle's model has no project ${path}`);
    return module;
  }

  graph(): ModuleGraph {
    return new ModuleGraph([...this.#earlier, ...this.own]);
  }

  /** Adds the side modules and every edge. `shared` are the scripts that concern all projects. */
  link(projects: readonly Project[], targets: readonly TestTarget[], shared: string[]): void {
    for (const project of projects) {
      for (const folder of this.#sideFoldersOf(project)) this.sides.add(this.#add(folder, folder));
    }
    const logic = this.#model.projects.filter(({ isLogic }) => isLogic);
    const before = this.graph();
    const common = [
      ...[{ path: ':' }, ...logic].map((project) => this.of(project)),
      ...shared
        .filter((file) => before.ownersOf(file).every((owner) => owner !== this.of({ path: ':' })))
        .map((file) => this.#add(file, file)),
    ];
    const ownerless = new Set(targets.flatMap(({ roots }) => roots));
    for (const root of ownerless) {
      if (before.ownersOf(root).length === 0 && this.#sources.within(root).length > 0)
        this.sides.add(this.#add(root, root));
    }

    // Test fixtures pass their dependencies on, and the task graph may not show that for Android.
    const hasAndroid = targets.some(({ isAndroid }) => isAndroid);
    const isTestOnly = (configuration: string): boolean =>
      FOR_TESTS.test(configuration) && !(hasAndroid && /testFixtures/i.test(configuration));
    for (const project of projects) {
      const home = this.#model.projects.filter(({ dir }) => dir === project.rootDir);
      this.#connect(project, [...common, ...home.map((root) => this.of(root))], false);
      for (const { path, configuration } of project.dependencies)
        this.#connect(project, this.#withSources(path), isTestOnly(configuration));
      this.#connect(project, this.#includedBy(project), false);
    }
    const graph = this.graph();
    for (const target of targets) {
      const known = graph.closureOf(this.of(target.project).name);
      const needed = this.#neededBy(target, graph).filter(({ name }) => !known.has(name));
      this.#connect(target.project, needed, true);
    }
  }

  /** Gradle's task graph has the last word: it shows included builds, substitutions and generators. */
  #neededBy(target: TestTarget, graph: ModuleGraph): Module[] {
    const used = projectsIn(target);
    // The graph does not show what an artifact transform needs, and Android's classpaths go through them.
    const projects = this.#model.projects.filter(
      ({ path, rootDir }) =>
        used.has(path) || target.isOpen || (target.isAndroid && rootDir !== target.project.rootDir),
    );
    const roots = [...target.roots, ...target.testRoots];
    return [
      ...projects.map((project) => this.of(project)),
      ...roots.flatMap((root) => graph.ownersOf(root)),
      ...this.own.filter(
        (module) =>
          roots.some((root) => isWithin(root, module.dir)) ||
          (target.isOpen && this.sides.has(module)),
      ),
    ];
  }

  /** The projects of other builds that its own code is compiled against. Scripts name them as libraries. */
  #includedBy(project: Project): Module[] {
    const used = project.compilers
      .filter(({ path }) => !this.#isForTests(path))
      .flatMap(({ path }) => [...projectsIn(targetOf(path, project, this.#model))]);
    return this.#model.projects
      .filter(({ path, rootDir }) => rootDir !== project.rootDir && used.includes(path))
      .map((other) => this.of(other));
  }

  #withSources(path: string): Module[] {
    const module = this.of({ path });
    const main = childOf(module.dir, 'src/main');
    return [module, ...[...this.sides].filter(({ dir }) => dir === main)];
  }

  #connect(project: Project, modules: readonly Module[], testOnly: boolean): void {
    const from = this.of(project);
    const covers = (edge: Edge, to: string): boolean =>
      edge.to === to && (testOnly || !edge.testOnly);
    for (const { name: to } of modules) {
      if (to === from.name || from.dependencies.some((edge) => covers(edge, to))) continue;
      from.dependencies = [...from.dependencies.filter((edge) => edge.to !== to), { to, testOnly }];
    }
  }

  #hasMembers({ path, dir, rootDir }: Project): boolean {
    const members = this.#model.projects.filter((other) => path === ':' || other.rootDir === dir);
    return dir === rootDir && members.length > 1;
  }

  #sideFoldersOf(project: Project): string[] {
    const foldersOf = (areSide: boolean): string[] =>
      project.compilers
        .filter(({ path }) => areSide === (this.#hasMembers(project) || this.#isForTests(path)))
        .flatMap(({ sources }) => sources)
        // A source set's resources lie beside its code.
        .map((root) => (nameOf(parentOf(parentOf(root))) === 'src' ? parentOf(root) : root));
    const others = [...foldersOf(false), ...this.own.map(({ dir }) => dir)];
    return [...new Set(foldersOf(true))].filter(
      (folder) =>
        isWithin(project.dir, folder) &&
        this.#sources.within(folder).length > 0 &&
        !others.some((other) => isWithin(folder, other)),
    );
  }

  #add(name: string, dir: string): Module {
    const module = { name, dir, ecosystem: ECOSYSTEM, dependencies: [], isWorkspaceRoot: false };
    this.own.push(module);
    return module;
  }
}

/** The build logic that can concern any project: all but what a project without children says of itself. */
export function sharedScriptsOf({ projects }: Model, view: WorkspaceView): string[] {
  const { dirs, logic } = discover(view);
  const rootDirs = projects.map(({ rootDir }) => rootDir);
  const foreign = dirs.filter(
    (dir) => !rootDirs.includes(dir) && rootDirs.some((root) => isWithin(root, dir)),
  );
  const leaves = new Set(
    projects
      .filter(
        ({ path }) => path !== ':' && !projects.some((one) => one.path.startsWith(`${path}:`)),
      )
      .map(({ dir }) => dir),
  );
  const scripts = new Set(projects.map(({ script }) => script));
  const isPrivate = (file: string): boolean =>
    leaves.has(parentOf(file)) &&
    (scripts.has(file) || /^(gradle\.|settings\.)/.test(nameOf(file))) &&
    !CONFIGURES_OTHERS.test(view.read(file) ?? '');
  const plugins = projects.filter(({ isLogic }) => isLogic).map(({ dir }) => dir);
  return logic.filter(
    (file) =>
      rootDirs.some((root) => isWithin(root, file)) &&
      ![...foreign, ...plugins].some((dir) => isWithin(dir, file)) &&
      !isPrivate(file),
  );
}
