import { isDeepStrictEqual } from 'node:util';
import { childOf, isWithin, ModuleGraph, type Module } from '@affected/core';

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

  within(dir: string, ecosystem: string): Module[] {
    return this.#modules.filter(
      (module) => module.ecosystem === ecosystem && isWithin(dir, module.dir),
    );
  }

  /** The module's declared dependencies, and theirs. */
  upstreamOf(name: string): Module[] {
    const closure = this.#declared().closureOf(name);
    return this.#modules.filter((module) => module.name !== name && closure.has(module.name));
  }

  #declared(): ModuleGraph {
    return (this.#graph ??= new ModuleGraph(this.#modules));
  }
}
