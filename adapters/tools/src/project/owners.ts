import { isDeepStrictEqual } from 'node:util';
import { childOf, lineageOf, ModuleGraph, type Module } from '@affected/core';

/** Stands in where no adapter found a module. */
const ROOT: Module = {
  name: '.',
  dir: '.',
  ecosystem: '',
  dependencies: [],
  isWorkspaceRoot: true,
};

/** Tells which module a check is listed under. */
export class Owners {
  readonly #modules: readonly Module[];
  readonly #below = new Map<string, string[]>();
  #graph: ModuleGraph | undefined;

  constructor(modules: readonly Module[]) {
    this.#modules = [...modules];
  }

  /** Keeps the answers found so far if the modules are the same. */
  for(modules: readonly Module[]): Owners {
    return isDeepStrictEqual(modules, this.#modules) ? this : new Owners(modules);
  }

  of(path: string, ecosystem?: string): Module {
    const owners = this.#declared().ownersOf(path);
    return owners.find((owner) => owner.ecosystem === ecosystem) ?? owners[0] ?? ROOT;
  }

  ofFolder(dir: string, ecosystem?: string): Module {
    return this.of(childOf(dir, '*'), ecosystem);
  }

  /** The folders of the ecosystem's modules that lie in this one. */
  dirsWithin(dir: string, ecosystem: string): string[] {
    if (this.#below.size === 0)
      for (const module of this.#modules)
        for (const above of lineageOf(module.dir))
          this.#below.getOrInsert(`${module.ecosystem} ${above}`, []).push(module.dir);
    return this.#below.get(`${ecosystem} ${dir}`) ?? [];
  }

  /** The module's declared dependencies, and theirs. */
  upstreamOf(name: string): Module[] {
    const graph = this.#declared();
    return [...graph.closureOf(name)].flatMap((other) =>
      other === name ? [] : (graph.modules.get(other) ?? []),
    );
  }

  #declared(): ModuleGraph {
    return (this.#graph ??= new ModuleGraph(this.#modules));
  }
}
