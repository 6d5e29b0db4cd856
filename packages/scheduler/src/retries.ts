import type { Attempt } from '@affected/cache';
import { unverified, type TaskResult } from '@affected/core';
import type { Finished } from './finish.ts';
import type { Outputs } from './outputs.ts';
import type { Plan, Step } from './plan.ts';
import { resultOf, resultOfRun } from './results.ts';

/** How often a task is run while its inputs keep being touched. */
const MAX_RUNS = 3;

export interface RetryRules {
  /** Whether anything but a task's output changed in the tree since the plan. */
  wasEditedSince(plan: Plan): boolean;
  outputs: Outputs;
  /** Whether a test that fails is run once more. */
  confirms: boolean;
}

/** Decides when one check has run a task often enough. */
export class Retries {
  readonly #rules: RetryRules;
  /** Results that cannot be cached, yet stand for this check, as running again would settle nothing. */
  readonly #final = new Map<string, { plan: Plan; result: TaskResult }>();
  /** Per task and run, the inputs that were touched meanwhile. */
  readonly #runs = new Map<string, string[][]>();
  /** The reruns that are due to a reason of their own, each given once, and so do not count. */
  readonly #excused = new Set<string>();

  constructor(rules: RetryRules) {
    this.#rules = rules;
  }

  hasRun(key: string): boolean {
    return this.#runs.has(key);
  }

  /** Says whether the run counts. If not, the task is owed another. */
  note(plan: Plan, step: Step, outcome: Finished): boolean {
    const excuse = this.#excuseFor(plan, step, outcome);
    if (excuse !== undefined && !this.#excused.has(excuse)) {
      this.#excused.add(excuse);
      return false;
    }
    const touched = outcome.kind === 'disturbed' ? outcome.touched : [];
    const runs = [...(this.#runs.get(step.key) ?? []), touched];
    this.#runs.set(step.key, runs);
    if (this.#isFinal(plan, outcome, runs))
      this.#final.set(step.key, { plan, result: resultOfRun(step, outcome.attempt) });
    return true;
  }

  /** Only an edit earns a task more runs, or tasks that undo each other would never end. */
  forgetCleanRuns(): void {
    for (const [key, runs] of this.#runs)
      this.#runs.set(
        key,
        runs.filter((touched) => touched.length > 0),
      );
  }

  /** The step's result, if it is not to run again. */
  lastWordOn({ key, task, result }: Step): TaskResult | undefined {
    const final = this.#final.get(key);
    if (final && !this.#rules.wasEditedSince(final.plan)) return final.result;
    const runs = this.#runs.get(key) ?? [];
    if (result.status !== 'pending' || runs.length < MAX_RUNS) return undefined;
    const cause = `${runs.flat().at(-1) ?? 'its inputs'} kept changing while it ran`;
    return resultOf(task, unverified(cause), result.reason);
  }

  #excuseFor({ project }: Plan, step: Step, outcome: Finished): string | undefined {
    if (outcome.kind === 'premature') return `${step.key} ${outcome.unbuilt.join()}`;
    const wantsConfirming =
      this.#rules.confirms &&
      outcome.kind === 'ran' &&
      project.isTest(step.task) &&
      isFirstFailure(step, outcome.attempt);
    return wantsConfirming ? `${step.key} confirm` : undefined;
  }

  #isFinal({ project }: Plan, outcome: Finished, runs: readonly string[][]): boolean {
    const isLast = runs.length >= MAX_RUNS;
    if (outcome.kind === 'premature') return false;
    // A failure stands even if its footprint never holds.
    if (outcome.kind === 'ran')
      return (
        isLast &&
        outcome.generation === project.generation &&
        outcome.attempt.ending.status === 'failed'
      );
    // Data that changes during every run is written by the task's own child processes.
    const { outputs } = this.#rules;
    const isOutput = (path: string): boolean =>
      outputs.has(path) ||
      (isLast && project.isData(path) && runs.every((paths) => paths.includes(path)));
    outputs.add(outcome.touched.filter(isOutput));
    return outcome.touched.every(isOutput);
  }
}

function isFirstFailure({ earlier }: Step, { ending, flaky }: Attempt): boolean {
  return ending.status === 'failed' && !flaky && earlier?.ending.status !== 'failed';
}
