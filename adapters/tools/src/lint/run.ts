import type { Run, Task } from '@affected/core';
import { withNeededBuilds } from '../built-output.ts';
import { troubleOf, type Call } from '../execute.ts';
import { endingOf, fileInputs, usageOf, type Outcome } from '../outcome.ts';
import type { Owners } from '../project/owners.ts';
import type { Check } from './linter.ts';

/** Gives each linter its files, and reports a task once all of its linters have seen it. */
export async function runChecks(
  checksByTask: ReadonlyMap<Task, readonly Check[]>,
  owners: Owners,
  call: Call,
  run: Run,
): Promise<void> {
  const outcomes = new Map<Task, Outcome[]>();
  const add = (task: Task, outcome: Outcome): void => {
    const sofar = outcomes.get(task) ?? [];
    outcomes.set(task, sofar);
    sofar.push(withNeededBuilds(outcome, task.module, call.view, owners, () => true));
    if (sofar.length < (checksByTask.get(task)?.length ?? 0)) return run.postponed(task);
    const { ending, usage } = merged(task, sofar);
    run.ended(task, ending, usage);
    outcomes.delete(task);
  };

  const tasksByCheck = new Map<Check, Task[]>();
  for (const [task, checks] of checksByTask)
    for (const check of checks) tasksByCheck.getOrInsert(check, []).push(task);
  for (const [{ linter, setup }, waiting] of tasksByCheck) {
    while (waiting.length > 0) {
      const tasks = waiting.splice(0, linter.filesPerCall);
      const files = tasks.map(({ file = '' }) => file);
      for (const task of tasks) run.started(task);
      const found = await linter
        .lint(files, setup, call)
        .catch((error: unknown) => files.map(() => troubleOf(error)));
      if (run.signal.aborted) return;
      tasks.forEach((task, index) => add(task, found[index] ?? troubleOf('it was not reported')));
    }
  }
}

function merged({ file = '', uses }: Task, outcomes: readonly Outcome[]): Outcome {
  const endings = outcomes.map(({ ending }) => ending);
  const usages = outcomes.map(({ usage }) => usage);
  const failures = endings.flatMap((ending) => ending.failures);
  const trouble = endings.find(({ status }) => status === 'unverified');
  const inputs = [...fileInputs([file, ...uses]), ...usages.flatMap((usage) => usage.inputs)];
  return {
    ending: trouble && failures.length === 0 ? trouble : endingOf(failures),
    usage: {
      ...usageOf(inputs, usages.find(({ blind }) => blind)?.blind),
      needs: usages.flatMap(({ needs = [] }) => needs),
    },
  };
}
