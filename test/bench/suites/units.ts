import type { Graph } from '../layered-graph.ts';

export const unitName = (index: number, unit: number): string => `p${index}u${unit}`;
export const weight = (index: number, unit: number): number => index + unit + 2;

/** What a unit's function multiplies its argument by, with those that it calls. */
export function factor(graph: Graph, index: number, unit: number): number {
  return (graph[index] ?? []).reduce(
    (sum, used) => sum + factor(graph, used, unit),
    weight(index, unit),
  );
}
