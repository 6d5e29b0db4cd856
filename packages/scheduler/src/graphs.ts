import { isDeepStrictEqual } from 'node:util';
import { ModuleGraph, type Ecosystem, type Module } from '@affected/core';

/** One without tests, and those for the last few sets of listed suites. */
const GRAPHS_KEPT = 4;

type GraphFor = (tests: readonly string[]) => ModuleGraph;

/** Most edits change no import, and so leave the graphs as they are. */
export class Graphs {
  #latest: { parts: unknown; graphFor: GraphFor } | undefined;

  of(modules: readonly Module[], imports: readonly Ecosystem['imports'][]): GraphFor {
    const parts = [modules, imports];
    const known = isDeepStrictEqual(this.#latest?.parts, parts) ? this.#latest : undefined;
    const graphFor = known?.graphFor ?? remembering(modules, imports);
    this.#latest = { parts, graphFor };
    return graphFor;
  }
}

function remembering(
  modules: readonly Module[],
  imports: readonly Ecosystem['imports'][],
): GraphFor {
  const graphs = new Map<string, ModuleGraph>();
  return (tests) => {
    const key = tests.join('\0');
    let graph = graphs.get(key);
    if (!graph) {
      if (graphs.size >= GRAPHS_KEPT) graphs.clear();
      graph = new ModuleGraph(modules, imports, new Set(tests));
      graphs.set(key, graph);
    }
    return graph;
  };
}
