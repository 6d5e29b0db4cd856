import type { ModuleGraph, Task } from '@affected/core';
import type { Link } from '@affected/core/explanation';

/** The shortest way from a changed path to a task: by imports, else by its record, else by modules. */
export function chainTo(
  task: Task,
  changed: string,
  graph: ModuleGraph,
  isRecorded: boolean,
): Link[] {
  const name = task.file ?? task.module;
  const imports = pathBetween(
    [...(task.file === undefined ? [] : [task.file]), ...task.uses],
    (file) => file === changed,
    (file) => graph.importsOf(file),
  );
  const used: Link[] = [{ relation: 'used by', name }];
  if (imports) {
    const links = imports.slice(1).map((file): Link => ({ relation: 'imported by', name: file }));
    return imports.at(-1) === task.file ? links : [...links, ...used];
  }
  if (isRecorded) return used;

  const owners = graph.ownersOf(changed).map((owner) => owner.name);
  const modules = pathBetween(
    [task.module],
    (module) => owners.includes(module),
    (module) =>
      graph
        .dependenciesOf(module)
        .flatMap(({ to, testOnly }) => (testOnly && module !== task.module ? [] : [to])),
  );
  if (!modules) return used;
  return [
    ...modules.map((module, index): Link => ({
      relation: index === 0 ? 'belongs to' : 'needed by',
      name: module,
    })),
    ...(task.file === undefined ? [] : [{ relation: 'checked by', name } as const]),
  ];
}

/** Searches breadth first, and lists the way back from the goal to a start. */
function pathBetween(
  starts: readonly string[],
  isGoal: (node: string) => boolean,
  neighboursOf: (node: string) => readonly string[],
): string[] | undefined {
  const cameFrom = new Map<string, string | undefined>(starts.map((start) => [start, undefined]));
  const wayFrom = (node: string | undefined): string[] =>
    node === undefined ? [] : [node, ...wayFrom(cameFrom.get(node))];
  for (const node of cameFrom.keys()) {
    if (isGoal(node)) return wayFrom(node);
    for (const next of neighboursOf(node)) if (!cameFrom.has(next)) cameFrom.set(next, node);
  }
  return undefined;
}
