import type { Records } from '@affected/cache';
import { taskKey, type TaskResult } from '@affected/core';
import { failuresIn, identityOf, type TaskFailure } from '@affected/report';
import type { Notes } from '../session/notes.ts';

/** Failures by task. */
export type Known = Map<string, Notes['told']>;

/** Those of a task's failures that are not among the known ones. */
export function unknownAmong(
  failures: readonly TaskFailure[],
  known: Known,
  records: Records,
): TaskFailure[] {
  const key = failures[0] ? taskKey(failures[0].task) : '';
  const entry = known.get(key);
  const holds = entry !== undefined && entry.lastPassMs === records.lastPassMs(key);
  return holds ? unpaired(failures, entry.identities, identityOf) : [...failures];
}

/** The items that are left when each key has taken out one item, and no more than one. */
export function unpaired<T>(
  items: readonly T[],
  keys: readonly string[],
  keyOf: (item: T) => string,
): T[] {
  const spare = new Map<string, number>();
  for (const key of keys) spare.set(key, (spare.get(key) ?? 0) + 1);
  return items.filter((item) => {
    const key = keyOf(item);
    const left = spare.get(key) ?? 0;
    spare.set(key, left - 1);
    return left <= 0;
  });
}

export function addFailures(known: Known, tasks: readonly TaskResult[], records: Records): void {
  for (const task of tasks) {
    const identities = failuresIn([task]).map(identityOf);
    if (identities.length === 0) continue;
    const key = taskKey(task);
    const [earlier, lastPassMs] = [known.get(key), records.lastPassMs(key)];
    const isSame = earlier?.lastPassMs === lastPassMs && isAmong(identities, earlier.identities);
    known.set(key, { identities, lastPassMs, sinceMs: isSame ? earlier.sinceMs : Date.now() });
  }
}

/** Makes these tasks' failures the only known ones. A task that has no verdict keeps its own. */
export function replaceFailures(
  known: Known,
  tasks: readonly TaskResult[],
  records: Records,
): void {
  const open = tasks.filter((task) => !hasVerdict(task) || task.failures.length > 0);
  const kept = new Set(known.size > 0 ? open.map(taskKey) : []);
  for (const key of known.keys()) if (!kept.has(key)) known.delete(key);
  addFailures(known, open, records);
}

/** Forgets the tests that now pass. Another failure, as of a file that does not load, may only hide them. */
export function forgetCured(known: Known, tasks: readonly TaskResult[]): void {
  for (const task of known.size > 0 ? tasks.filter(hasVerdict) : []) {
    const entry = known.get(taskKey(task));
    if (!entry) continue;
    const identities = failuresIn([task]).map(identityOf);
    if (isAmong(identities, entry.identities)) known.set(taskKey(task), { ...entry, identities });
  }
}

function hasVerdict({ status }: TaskResult): boolean {
  return status === 'passed' || status === 'failed';
}

function isAmong(identities: readonly string[], known: readonly string[]): boolean {
  return unpaired(identities, known, String).length === 0;
}
