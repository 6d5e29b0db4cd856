import type { Attempt } from '@affected/cache';
import { statusOf, type Ending, type Task, type TaskResult, type Verdict } from '@affected/core';
import type { Plan, Step } from './plan.ts';
import type { Sharing } from './sharing.ts';

const NO_SUITES = 'Found no tests, and no "command" in affected.config.json.';

export function resultOf(
  { kind, module, file }: Task,
  { status, failures, note, output }: Omit<Ending, 'status'> & Pick<TaskResult, 'status'>,
  reason: string,
): TaskResult {
  return { kind, module, file, status, cached: false, reason: note ?? reason, failures, output };
}

export function resultOfRun({ task, result }: Step, attempt: Attempt): TaskResult {
  const { ending, durationMs, flaky, disproves } = attempt;
  return {
    ...resultOf(task, ending, result.reason),
    durationMs,
    flaky,
    contradictsCache: disproves,
  };
}

export function describeBroken({ module, status, reason }: TaskResult): string {
  if (reason.startsWith('needs the build of')) return reason;
  return `needs the build of ${module}, which ${status === 'failed' ? 'failed' : `has no result: ${reason}`}`;
}

export function verdictOf(
  plan: Plan | undefined,
  tasks: TaskResult[],
  sharing: Sharing | undefined,
): Verdict {
  return {
    status: statusOf(tasks),
    changed: plan?.selection.files ?? [],
    notes: [
      ...(plan?.selection.notes ?? []),
      ...(plan?.project.suites.length === 0 ? [NO_SUITES] : []),
      ...(sharing?.notes ?? []),
    ],
    tasks,
  };
}
