import type { Records } from '@affected/cache';
import { BUILD, taskKey, type Verdict } from '@affected/core';
import {
  clip,
  count,
  countFailures,
  describeUnverified,
  failuresIn,
  identityOf,
  labelOf,
  listSome,
  type Occasion,
  type TaskFailure,
} from '@affected/report';
import type { Check } from '@affected/scheduler';
import type { Judgement } from './blame/blame.ts';
import { addFailures, forgetCured, unknownAmong } from './blame/known-failures.ts';
import type { Session } from './session/session.ts';

const TROUBLE_LIMIT = 1000;

export function untold({ tasks }: Judgement, session: Session, records: Records): TaskFailure[] {
  return tasks
    .filter(({ status }) => status === 'failed')
    .flatMap((task) => unknownAmong(failuresIn([task]), session.table('told'), records));
}

/** Updates what is known of the failures that are not the session's. */
export function learn(
  session: Session,
  check: Check,
  judgement: Judgement,
  records: Records,
): void {
  const [old, foreign] = [session.table('old'), session.table('foreign')];
  for (const known of [old, foreign]) forgetCured(known, check.verdict().tasks);
  // Until its run is recorded, a failure may have used files that no footprint shows yet.
  if (check.finished) addFailures(foreign, judgement.inherited, records);
}

/** Lines on the failures that are not the agent's and have not been mentioned yet. */
export function mentionOthers(session: Session, { old, foreign }: Judgement): string[] {
  const mention = (failures: readonly TaskFailure[], what: string): string[] => {
    const fresh = failures.filter((failure) => session.isFirstMention(identityOf(failure)));
    if (fresh.length === 0) return [];
    const line = `${countFailures(fresh)} ${what} (${listSome(labelsOf(fresh), 3)})`;
    return [clip(`affected: ${line}. See \`affected log\`.`, TROUBLE_LIMIT)];
  };
  return [
    ...mention(old, 'already failed before this session'),
    ...mention(foreign, 'failed after changes that others made'),
  ];
}

/** What a summary must say of failures that may not be the agent's doing. */
export function caveats(
  failures: readonly TaskFailure[],
  { doubts }: Judgement,
): Pick<Occasion, 'firstRuns' | 'changedByOthers'> {
  const having = (doubt: ReturnType<typeof doubts.get>): string[] =>
    labelsOf(failures.filter(({ task }) => doubts.get(taskKey(task)) === doubt));
  return { firstRuns: having('no earlier result'), changedByOthers: having('changed by others') };
}

export function labelsOf(failures: readonly TaskFailure[]): string[] {
  return [...new Set(failures.map(({ task }) => labelOf(task)))];
}

/** What has no result and why, one line for each cause. */
export function troublesIn(check: Check, { failures }: Judgement): string[] {
  const { status, tasks, notes } = check.verdict();
  // A build that the agent broke is the failure, so what waits for it is no further news.
  const stalled = new Set(
    failures.flatMap(({ task }) => (task.kind === BUILD ? [taskKey(task)] : [])),
  );
  for (const { key, waitsFor } of check.plan?.steps ?? [])
    if (waitsFor?.some((build) => stalled.has(build))) stalled.add(key);
  const unverified = tasks.filter((task) => task.status === 'unverified');
  return [
    ...(status === 'unverified' ? notes : []),
    ...describeUnverified(unverified.filter((task) => !stalled.has(taskKey(task)))),
  ];
}

export function describeUnfinished({ status }: Verdict, { tasks }: Judgement): string | undefined {
  const pending = tasks.filter((task) => task.status === 'pending').map(labelOf);
  if (pending.length > 0)
    return `${count(pending.length, 'task')} unfinished (${listSome(pending, 3)})`;
  return status === 'pending' ? 'the check is unfinished' : undefined;
}

export function notVerified(lines: readonly string[]): string[] {
  return lines.length > 0
    ? [clip(`affected: not verified: ${lines.join('\n')}`, TROUBLE_LIMIT)]
    : [];
}
