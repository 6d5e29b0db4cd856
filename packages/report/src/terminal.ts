import type { TaskResult, Verdict } from '@affected/core';
import { describeCauses, describeUnverified, failuresIn, labelOf } from './failures.ts';
import { count } from './text.ts';

const CAUSE_LIMIT = 2000;
const CAUSES_SHOWN = 50;

export function renderRun({ tasks, notes }: Verdict, elapsedMs: number): string {
  const causes = describeCauses(failuresIn(tasks), CAUSE_LIMIT).map(({ text }) => text);
  const hidden = causes.length - CAUSES_SHOWN;
  return paragraphs([
    notes.join('\n'),
    ...causes.slice(0, CAUSES_SHOWN),
    hidden > 0 ? `… and ${count(hidden, 'more cause')}` : '',
    describeUnverified(tasks)
      .map((line) => `Not verified: ${line}`)
      .join('\n'),
    `${tally(tasks)} (${(elapsedMs / 1000).toFixed(2)} s)${causes.length > 0 ? '\nFull output: affected log' : ''}`,
  ]);
}

export function renderPlan({ tasks, notes }: Verdict): string {
  const listed = tasks.filter(({ cached }) => !cached);
  const lines = listed.map(
    (task) => `${WORDS[task.status].padEnd(12)}  ${labelOf(task)}  (${task.reason})`,
  );
  return paragraphs([notes.join('\n'), lines.join('\n'), tally(tasks)]);
}

const WORDS: Record<TaskResult['status'], string> = {
  failed: 'failed',
  unverified: 'not verified',
  pending: 'to run',
  passed: 'passed',
  excluded: 'excluded',
};

function tally(tasks: readonly TaskResult[]): string {
  if (tasks.length === 0) return 'No test is affected';
  const parts = Object.entries(WORDS).map(
    ([status, word]) =>
      [tasks.filter((task) => task.status === status && !task.cached).length, word] as const,
  );
  const cached = [tasks.filter((task) => task.cached).length, 'cached'] as const;
  const counts = [...parts, cached].filter(([amount]) => amount > 0).map((part) => part.join(' '));
  return `${count(tasks.length, 'task')}: ${counts.join(', ')}`;
}

function paragraphs(blocks: readonly string[]): string {
  return `${blocks.filter((block) => block !== '').join('\n\n')}\n`;
}
