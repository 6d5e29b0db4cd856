import { changesBetween, idOf, type Snapshot } from '@affected/cache';
import { perObject, reaches, type ModuleGraph } from '@affected/core';
import type { Project } from './project.ts';
import type { State } from './state.ts';

interface Scope {
  id: string;
  snapshot: Snapshot;
  /** By the id of an earlier snapshot. */
  changes: Map<string, string[] | undefined>;
}

/**
 * The files of each module that a task could use without its footprint showing it: all of them if
 * recording was blind, else those that are not source.
 */
export class Scopes {
  readonly #state: State;
  readonly #project: Project;
  readonly #graph: ModuleGraph;
  readonly #whole = new Map<string, Scope>();

  constructor(state: State, project: Project) {
    this.#state = state;
    this.#project = project;
    this.#graph = project.graph([]);
  }

  save(module: string, blind: boolean): string {
    const { snapshot, id } = this.#scope(module, blind);
    return this.#state.snapshots.save(snapshot, id);
  }

  changedSince(module: string, earlier: string, blind: boolean): string[] | undefined {
    const { id, snapshot, changes } = this.#scope(module, blind);
    if (id === earlier) return [];
    if (!changes.has(earlier)) {
      const before = this.#state.snapshots.load(earlier);
      changes.set(earlier, before && changesBetween(before, snapshot));
    }
    return changes.get(earlier);
  }

  #scope(module: string, blind: boolean): Scope {
    const { data, view } = this.#project;
    const graph = this.#graph;
    return (blind ? this.#whole : dataScopes(graph)(data)).getOrInsertComputed(module, () => {
      const snapshot = blind
        ? this.#state.snapshotOf(filesByModule(graph)(view.files).get(module) ?? [])
        : new Map(
            filesByModule(graph)(data)
              .get(module)
              ?.map((file) => [file, data.get(file) ?? '']),
          );
      return { id: idOf(snapshot), snapshot, changes: new Map() };
    });
  }
}

// An edit to source leaves the graph, the files and the data the same objects, and so these too.
const dataScopes = perObject<ModuleGraph, (data: Snapshot) => Map<string, Scope>>(() =>
  perObject<Snapshot, Map<string, Scope>>(() => new Map()),
);
const filesByModule = perObject((graph: ModuleGraph) =>
  perObject((files: Snapshot | ReadonlySet<string>) => {
    const byModule = new Map<string, string[]>();
    for (const file of files.keys())
      for (const owner of graph.ownersOf(file))
        if (reaches(file, owner)) byModule.getOrInsert(owner.name, []).push(file);
    return byModule;
  }),
);
