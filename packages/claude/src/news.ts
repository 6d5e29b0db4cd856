import type { Records } from '@affected/cache';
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
import { isKnown, knownFrom } from './known-failures.ts';
import type { Notes } from './session.ts';

const TROUBLE_LIMIT = 1000;

/** The verdict's failures, apart from those that are older than the session. */
export function newFailures({ old }: Notes, { tasks }: Verdict, records: Records): TaskFailure[] {
  return failuresIn(tasks).filter((failure) => !isKnown(old, failure, records));
}

export function untoldFailures(notes: Notes, verdict: Verdict, records: Records): TaskFailure[] {
  return newFailures(notes, verdict, records).filter(
    (failure) => !isKnown(notes.told, failure, records),
  );
}

/** Notes the verdict's failures as told, and forgets those that are gone, so that a relapse is news. */
export function markTold(notes: Notes, { tasks }: Verdict, records: Records): void {
  notes.told = knownFrom(tasks, records, notes.told);
}

/** A line on the failures from before the session that have not been mentioned yet. */
export function mentionOld(notes: Notes, { tasks }: Verdict, records: Records): string[] {
  const old = failuresIn(tasks).filter(
    (failure) => isKnown(notes.old, failure, records) && isFirstMention(notes, identityOf(failure)),
  );
  if (old.length === 0) return [];
  const where = listSome(labelsOf(old), 3);
  return [
    clip(
      `affected: ${count(old.length, 'test')} already failed before this session (${where}). See \`affected log\`.`,
      TROUBLE_LIMIT,
    ),
  ];
}

/** Those among the failures' tasks of which nothing is known from before. */
export function withoutBaseline(
  failures: readonly TaskFailure[],
  sinceMs: number,
  records: Records,
): string[] {
  return labelsOf(failures.filter(({ task }) => !records.hasResultBefore(taskKey(task), sinceMs)));
}

export function labelsOf(failures: readonly TaskFailure[]): string[] {
  return [...new Set(failures.map(({ task }) => labelOf(task)))];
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

export function notVerified(lines: readonly string[]): string[] {
  return lines.length > 0
    ? [clip(`affected: not verified: ${lines.join('\n')}`, TROUBLE_LIMIT)]
    : [];
}
