import type { TaskResult } from '@affected/core';
import type { TaskFailure } from '@affected/report';
import type { Check, Plan } from '@affected/scheduler';
import type { HookCall } from '../hooks.ts';
import { inTime } from '../in-time.ts';
import type { Work } from '../session/work.ts';
import { Trial } from './trial.ts';

/** A verdict's failures, by who must act on them. */
export interface Judgement {
  /** The verdict's tasks with the agent's failures alone. One whose findings are being compared is pending. */
  tasks: TaskResult[];
  failures: TaskFailure[];
  /** From before the session. */
  old: TaskFailure[];
  /** Caused by a pull, the user, or another agent. */
  foreign: TaskFailure[];
  /** The tasks that nothing but a pull or the user could have made fail. */
  inherited: TaskResult[];
  /** The keys of the tasks that may have failed without the agent, and why that is not known. */
  doubts: Map<string, 'no earlier result' | 'changed by others'>;
  /** The comparisons that the judgement waits for. */
  comparing: Promise<void>[];
}

/** Decides which of a check's failures are the agent's to fix. */
export class Blame {
  readonly #call: HookCall;
  readonly #check: Check;
  readonly #work: Work;

  constructor(call: HookCall, check: Check, work: Work) {
    this.#call = call;
    this.#check = check;
    this.#work = work;
  }

  judge(): Judgement {
    return this.#judge(this.#check.verdict().tasks, (plan) => this.#trialOf(plan));
  }

  /** Returns a function that judges the failures that have come in since its last call. */
  judgeArrivals(): (tasks: readonly TaskResult[]) => Judgement {
    const judged = new Set<TaskResult>();
    let trial: Trial | undefined;
    return (tasks) =>
      this.#judge(
        tasks.filter((task) => task.status === 'failed' && !judged.has(task) && judged.add(task)),
        (plan) => (trial = trial?.plan === plan ? trial : this.#trialOf(plan)),
      );
  }

  /** Waits for the comparisons that are due. Says whether there were any, and they ended in time. */
  async compareFindings(): Promise<boolean> {
    const { comparing } = this.judge();
    const timeLeftMs = this.#call.timeLeftMs();
    if (comparing.length === 0 || timeLeftMs === 0) return false;
    return (await inTime(Promise.all(comparing), timeLeftMs)) !== undefined;
  }

  #trialOf(plan: Plan): Trial {
    return new Trial(this.#call, plan, this.#work.changes());
  }

  #judge(tasks: TaskResult[], trialOf: (plan: Plan) => Trial): Judgement {
    const { plan } = this.#check;
    const judgement: Judgement = {
      tasks,
      failures: [],
      old: [],
      foreign: [],
      inherited: [],
      doubts: new Map(),
      comparing: [],
    };
    if (!plan || !tasks.some(({ status }) => status === 'failed')) return judgement;

    const trial = trialOf(plan);
    judgement.tasks = tasks.map((result): TaskResult => {
      if (result.status !== 'failed') return result;
      const failures = result.flaky ? [] : trial.ownFailures(result, judgement);
      judgement.failures.push(...(failures ?? []));
      return failures ? { ...result, failures } : { ...result, status: 'pending', failures: [] };
    });
    return judgement;
  }
}
