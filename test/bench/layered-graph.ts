/** Packages are numbered from the bottom layer up. Each entry lists one package's dependencies. */
export type Graph = number[][];

/** Where each layer ends, as a share of the packages: utilities, domain, features, apps. */
const LAYER_ENDS = [0.2, 0.45, 0.75, 1];

/** Each package uses one from the layer below. Every other one also uses a second. */
export function layeredGraph(size: number): Graph {
  const graph: Graph = [];
  let below: number[] = [];
  for (const share of LAYER_ENDS) {
    const start = graph.length;
    const layer = range(Math.ceil(share * size) - start).map((position) => start + position);
    for (const position of layer.keys()) {
      const picks = position % 2 === 0 ? [position] : [position, position + 1];
      graph.push([...new Set(picks.flatMap((pick) => below[pick % below.length] ?? []))]);
    }
    if (layer.length > 0) below = layer;
  }
  return graph;
}

/** A package and all that depend on it, directly or not. */
export function withDependents(graph: Graph, target: number): number[] {
  const reached = [target];
  for (const [index, dependencies] of graph.entries()) {
    if (dependencies.some((dependency) => reached.includes(dependency))) reached.push(index);
  }
  return reached;
}

/** The package that about half of the workspace depends on. */
export function sharedPackage(graph: Graph): number {
  const distance = (index: number): number =>
    Math.abs(withDependents(graph, index).length - Math.max(2, graph.length / 2));
  return range(graph.length).reduce((best, index) =>
    distance(index) < distance(best) ? index : best,
  );
}

export function range(length: number): number[] {
  return Array.from({ length }, (_, index) => index);
}
