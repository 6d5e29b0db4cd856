/** The nodes that can reach themselves through another, by Tarjan's algorithm. */
export function nodesOnCycles<T>(nodes: Iterable<T>, next: (node: T) => Iterable<T>): Set<T> {
  const found = new Set<T>();
  const stack: T[] = [];
  /** A node's place on the stack, or infinity once it has left. */
  const places = new Map<T, number>();
  const lowestFrom = (node: T): number => {
    const known = places.get(node);
    if (known !== undefined) return known;
    const place = stack.push(node) - 1;
    places.set(node, place);
    let lowest = place;
    for (const other of next(node)) lowest = Math.min(lowest, lowestFrom(other));
    if (lowest < place) return lowest;
    const component = stack.splice(place);
    for (const member of component) {
      places.set(member, Infinity);
      if (component.length > 1) found.add(member);
    }
    return Infinity;
  };
  for (const node of nodes) lowestFrom(node);
  return found;
}
