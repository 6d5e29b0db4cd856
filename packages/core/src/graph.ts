import type { Ecosystem } from './adapter.ts';
import { reaches } from './files.ts';
import { perObject } from './memoize.ts';
import type { Edge, Module, Task } from './model.ts';
import { isOutside, parentOf } from './paths.ts';

/** The target of an import that cannot be placed. It counts as an edge to every module. */
export const ANYWHERE = '*';

/** How a change gets to a task or module. */
export interface Reach {
  changed: string;
  /** In edges. */
  distance: number;
}

export class ModuleGraph {
  readonly modules: ReadonlyMap<string, Module>;
  readonly #all: readonly Module[];
  readonly #imports: readonly Ecosystem['imports'][];
  readonly #tests: ReadonlySet<string>;
  readonly #byDir = new Map<string, Module[]>();
  readonly #owners = new Map<string, Module[]>();
  /** Module to dependency to whether the edge is test-only, and the reverse. */
  readonly #dependencies = new Map<string, Map<string, boolean>>();
  readonly #dependents = new Map<string, Map<string, boolean>>();
  readonly #testImporters = new Map<string, string[]>();
  readonly #linkedToAll = new Set<string>();
  readonly #usedModules = new Map<string, Set<string>>();

  constructor(
    modules: readonly Module[],
    imports: readonly Ecosystem['imports'][] = [],
    tests: ReadonlySet<string> = new Set(),
  ) {
    this.modules = new Map(modules.map((module) => [module.name, module]));
    this.#all = modules;
    this.#imports = imports;
    this.#tests = tests;
    for (const module of modules) append(this.#byDir, module.dir, module);
    for (const module of modules) {
      for (const edge of module.dependencies) this.#link(module, edge);
    }
    for (const some of imports) some.forEach((targets, file) => this.#linkImports(file, targets));
  }

  /** The deepest module of each ecosystem. A workspace root owns only what no deeper module does. */
  ownersOf(path: string): Module[] {
    return this.#ownersIn(this.#byDir.has(path) ? path : parentOf(path));
  }

  /** Its direct edges: those declared and those that imports reveal. */
  dependenciesOf(name: string): Edge[] {
    return [...(this.#dependencies.get(name) ?? [])].map(([to, testOnly]) => ({ to, testOnly }));
  }

  /** What the module's tests could load: itself, its dependencies, and theirs but for test-only ones. */
  closureOf(name: string): Set<string> {
    const closure = new Set([name]);
    for (const member of closure) {
      for (const [dependency, testOnly] of this.#dependencies.get(member) ?? []) {
        if (member === name || !testOnly) closure.add(dependency);
      }
    }
    return closure;
  }

  /** The modules and tasks that these changed files reach, before any footprint is consulted. */
  affectedBy(files: readonly string[]): Affected {
    const tests = new Map<string, Reach>();
    const exported = new Map<string, Reach>();
    const reachFile = (file: string, reach: Reach): void => {
      if (tests.has(file)) return;
      if (this.#tests.has(file)) {
        tests.set(file, reach);
        for (const importer of this.#testImporters.get(file) ?? [])
          reachFile(importer, further(reach));
        return;
      }
      for (const owner of this.ownersOf(file)) {
        if (!reaches(file, owner) || exported.has(owner.name)) continue;
        exported.set(owner.name, reach);
      }
    };
    for (const file of files) reachFile(file, { changed: file, distance: 0 });

    const modules = new Map(exported);
    for (const [name, reach] of exported) {
      for (const [dependent, testOnly] of this.#dependents.get(name) ?? []) {
        if (!modules.has(dependent)) modules.set(dependent, further(reach));
        if (!testOnly && !exported.has(dependent)) exported.set(dependent, further(reach));
      }
    }
    const viaSetup = (task: Task): Reach | undefined =>
      task.uses
        .flatMap((file) => [...this.#modulesUsedBy(file)])
        .map((name) => exported.get(name))
        .find((reach) => reach !== undefined);
    return {
      modules,
      reachOf: (task) => tests.get(task.file ?? '') ?? modules.get(task.module) ?? viaSetup(task),
    };
  }

  importsOf(file: string): readonly string[] {
    return this.#imports.findLast((some) => some.has(file))?.get(file) ?? [];
  }

  /** The files that import one of these, directly or not. An import of a package names its folder. */
  importersOf(files: Iterable<string>, typeImports: readonly Ecosystem['imports'][]): Set<string> {
    const indexes = [...this.#imports, ...typeImports].map((imports) => byTarget(imports));
    const [targets, found] = [new Set(files), new Set<string>()];
    for (const target of targets) {
      for (const importer of indexes.flatMap((index) => index.get(target) ?? [])) {
        // A package that imports itself by name also names the file that this leads to.
        if (this.ownersOf(importer).some(({ dir }) => dir === target)) continue;
        targets.add(importer);
        found.add(importer);
      }
      if (!this.#tests.has(target)) for (const { dir } of this.ownersOf(target)) targets.add(dir);
    }
    return found;
  }

  /** All the folders of a module share one array. */
  #ownersIn(dir: string): Module[] {
    let owners = this.#owners.get(dir);
    if (!owners) {
      const here = this.#byDir.get(dir) ?? [];
      const above = dir === '.' || isOutside(dir) ? [] : this.#ownersIn(parentOf(dir));
      const all = [...here, ...above.filter((module) => !module.isWorkspaceRoot)];
      const isDeepest = (module: Module): boolean =>
        all.find((other) => other.ecosystem === module.ecosystem) === module;
      owners = here.length === 0 ? above : all.filter(isDeepest);
      this.#owners.set(dir, owners);
    }
    return owners;
  }

  /** Follows imports file by file, since a workspace root's edges do not pass on as a whole. */
  #modulesUsedBy(entry: string): Set<string> {
    let used = this.#usedModules.get(entry);
    if (!used) {
      const files = new Set([entry]);
      for (const file of files) for (const target of this.importsOf(file)) files.add(target);
      used = new Set([...files].flatMap((file) => this.#targetsOf(file).map(({ name }) => name)));
      this.#usedModules.set(entry, used);
    }
    return used;
  }

  #targetsOf(target: string): readonly Module[] {
    return target === ANYWHERE ? this.#all : this.ownersOf(target);
  }

  #linkImports(file: string, targets: readonly string[]): void {
    if (targets.length === 0) return;
    const importers = this.ownersOf(file);
    for (const target of targets) {
      if (this.#tests.has(target)) append(this.#testImporters, target, file);
      const owners = this.#targetsOf(target);
      if (owners === importers && owners.length === 1) continue;
      const testOnly = this.#tests.has(file);
      for (const importer of importers) {
        // Files with an alias come by the thousand, and each would link all modules again.
        const key = `${testOnly} ${importer.name}`;
        if (target === ANYWHERE && this.#linkedToAll.has(key)) continue;
        if (target === ANYWHERE) this.#linkedToAll.add(key);
        for (const { name } of owners) this.#link(importer, { to: name, testOnly });
      }
    }
  }

  #link(from: Module, { to, testOnly }: Edge): void {
    if (from.name === to) return;
    const passesOn = !testOnly && !from.isWorkspaceRoot;
    const edges = entryOf(this.#dependencies, from.name);
    const staysTestOnly = !passesOn && edges.get(to) !== false;
    edges.set(to, staysTestOnly);
    entryOf(this.#dependents, to).set(from.name, staysTestOnly);
  }
}

export interface Affected {
  modules: ReadonlyMap<string, Reach>;
  reachOf(task: Task): Reach | undefined;
}

const byTarget = perObject((imports: Ecosystem['imports']) => {
  const importers = new Map<string, string[]>();
  for (const [file, targets] of imports)
    for (const target of targets) append(importers, target, file);
  return importers;
});

function further({ changed, distance }: Reach): Reach {
  return { changed, distance: distance + 1 };
}

function append<T>(lists: Map<string, T[]>, key: string, item: T): void {
  lists.getOrInsert(key, []).push(item);
}

function entryOf(maps: Map<string, Map<string, boolean>>, key: string): Map<string, boolean> {
  return maps.getOrInsertComputed(key, () => new Map());
}
