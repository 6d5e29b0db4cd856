import { filesAmong, taskKey, type Footprint } from '@affected/core';
import { attemptsIn } from '../evidence.ts';
import type { Plan, Step } from '../plan.ts';
import type { State } from '../state.ts';

export type Listed = Pick<Step, 'task' | 'suite'>;

/** The footprint of the task's pass on the bytes now on disk, if it has one. */
export async function holdingPassOf(
  { records }: State,
  { evidence }: Plan,
  { task, suite }: Listed,
): Promise<Footprint | undefined> {
  const finding = await evidence.find(task, suite, attemptsIn(records.historyOf(taskKey(task))));
  const attempt = 'holds' in finding ? finding.holds : undefined;
  return attempt?.ending.status === 'passed' ? attempt.footprint : undefined;
}

/** The files that a run read as data, and so byte for byte. */
export function filesReadIn({ facts }: Footprint): string[] {
  return filesAmong(facts.map(([input]) => input));
}
