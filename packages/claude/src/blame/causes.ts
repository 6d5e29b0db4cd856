import type { Records } from '@affected/cache';
import type { Footprint } from '@affected/core';
import type { Plan, Step } from '@affected/scheduler';
import { concerns, CONFIG_FILE, pathsConcerning } from '@affected/workspace';

/** Returns a test of whether changes to these files could have made a task fail. In doubt they could. */
export function couldCause(
  files: readonly string[],
  { graph, project }: Plan,
  records: Records,
): (step: Step) => boolean {
  if (files.length === 0) return () => false;
  const changed = new Set(files);
  const affected = graph.affectedBy(files);
  const hasData = files.some((file) => project.isData(file));
  const matchesChange = (pattern: string): boolean => concerns(`glob:${pattern}`, changed);
  const namesChange = (one: Footprint): boolean => filesBehind(one, changed).length > 0;

  return ({ key, task }) => {
    if ([CONFIG_FILE, task.file ?? '', ...task.uses].some((file) => changed.has(file))) return true;
    const footprints = latestFootprints(key, records);
    if (footprints.some(namesChange)) return true;
    if (task.isLocal) return task.uses.some(matchesChange) || footprints.some(({ blind }) => blind);
    const module = project.moduleNamed(task.module);
    if (module && project.settingsOf(module).inputs?.some(matchesChange)) return true;

    // Source that a test never loaded is innocent, unless a build or a child process has read it.
    const seesAll = (one: Footprint): boolean => one.blind === undefined && !one.needs?.length;
    const isCleared = footprints.length > 0 && footprints.every(seesAll) && !hasData;
    return !isCleared && affected.reachOf(task) !== undefined;
  };
}

/** Of a task's latest failure and its latest pass. */
export function latestFootprints(key: string, records: Records): Footprint[] {
  const { setback, passes } = records.historyOf(key);
  return [setback?.footprint, passes[0]].filter((one) => one !== undefined);
}

/** Those of the files that a footprint names, or whose change could change what it names. */
export function filesBehind({ facts, code }: Footprint, files: ReadonlySet<string>): string[] {
  return [
    ...code.flatMap(({ file }) => (files.has(file) ? [file] : [])),
    ...facts.flatMap(([input]) => pathsConcerning(input, files)),
  ];
}
