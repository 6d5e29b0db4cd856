import { digest, taskKey, type Verdict } from '@affected/core';
import {
  clip,
  count,
  describeUnverified,
  failuresIn,
  identityOf,
  labelOf,
  listSome,
  type TaskFailure,
} from '@affected/report';
import type { Notes } from './session.ts';

const TROUBLE_LIMIT = 1000;

export function untoldFailures({ told }: Notes, { tasks }: Verdict): TaskFailure[] {
  return failuresIn(tasks).filter(
    (failure) => !told[taskKey(failure.task)]?.includes(identityOf(failure)),
  );
}

/** Notes the verdict's failures as told, and forgets those that are gone, so that a relapse is news. */
export function markTold(notes: Notes, { tasks }: Verdict): void {
  notes.told = Object.fromEntries(
    tasks.flatMap((task) => {
      const known =
        task.status === 'pending'
          ? (notes.told[taskKey(task)] ?? [])
          : failuresIn([task]).map(identityOf);
      return known.length > 0 ? [[taskKey(task), known]] : [];
    }),
  );
}

/** What has no result and why, one line for each cause. */
export function troublesIn({ status, tasks, notes }: Verdict): string[] {
  return [...(status === 'unverified' ? notes : []), ...describeUnverified(tasks)];
}

export function describeUnfinished({ status, tasks }: Verdict): string | undefined {
  const pending = tasks.filter((task) => task.status === 'pending').map(labelOf);
  if (pending.length > 0)
    return `${count(pending.length, 'task')} unfinished (${listSome(pending, 3)})`;
  return status === 'pending' ? 'the check is unfinished' : undefined;
}

/** Whether this is the first time that the audience hears of the subject. */
export function isFirstMention(notes: Notes, subject: string): boolean {
  const id = digest(subject);
  return !notes.mentioned.includes(id) && notes.mentioned.push(id) > 0;
}

export function notVerified(lines: readonly string[]): string | undefined {
  return lines.length > 0
    ? clip(`affected: not verified: ${lines.join('\n')}`, TROUBLE_LIMIT)
    : undefined;
}
