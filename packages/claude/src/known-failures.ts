import type { Records } from '@affected/cache';
import { taskKey, type TaskResult } from '@affected/core';
import { failuresIn, identityOf, type TaskFailure } from '@affected/report';
import * as z from 'zod';

/** Failures by task. Each entry holds until its task next passes, wherever that was asked for. */
export const knownSchema = z.record(
  z.string(),
  z.object({ identities: z.array(z.string()), lastPassMs: z.number() }),
);
export type Known = z.infer<typeof knownSchema>;

export function isKnown(known: Known, failure: TaskFailure, records: Records): boolean {
  const key = taskKey(failure.task);
  const entry = known[key];
  return (
    entry?.identities.includes(identityOf(failure)) === true &&
    entry.lastPassMs === records.lastPassMs(key)
  );
}

/** The failures of these tasks. One that has no verdict keeps what was known of it before. */
export function knownFrom(
  tasks: readonly TaskResult[],
  records: Records,
  before: Known = {},
): Known {
  const known: Known = {};
  for (const task of tasks) {
    const key = taskKey(task);
    if (task.status === 'failed')
      known[key] = {
        identities: failuresIn([task]).map(identityOf),
        lastPassMs: records.lastPassMs(key),
      };
    else if (task.status !== 'passed' && before[key]) known[key] = before[key];
  }
  return known;
}

/** Forgets the tests that now pass. Another failure, as of a file that does not load, may only hide them. */
export function forgetCured(known: Known, tasks: readonly TaskResult[]): void {
  for (const task of tasks) {
    const entry = known[taskKey(task)];
    if (!entry || (task.status !== 'passed' && task.status !== 'failed')) continue;
    const remaining = failuresIn([task]).map(identityOf);
    if (remaining.every((identity) => entry.identities.includes(identity)))
      entry.identities = remaining;
  }
}
