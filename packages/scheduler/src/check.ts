import { EventEmitter } from 'node:events';
import {
  BUILD,
  groupBy,
  messageOf,
  unverified,
  type TaskResult,
  type Verdict,
} from '@affected/core';
import type { Outcome, Watcher } from './job.ts';
import type { Plan, Ran, Step } from './plan.ts';
import { describeBroken, resultOf, resultOfRun, verdictOf } from './results.ts';
import { Retries, type RetryRules } from './retries.ts';
import type { Scheduler } from './scheduler.ts';
import type { Sharing } from './sharing.ts';

export interface Planning extends RetryRules {
  plan(ran: ReadonlyMap<string, Ran>): Promise<Plan>;
  /** Whether nothing changed since the plan, as of the last sweep. */
  isCurrent(plan: Plan): boolean;
  sharing: Sharing | undefined;
}

/** Plans and runs, again if the tree changed meanwhile, until the verdict fits the disk. */
export class Check {
  /** Never rejects: trouble is in `error`, and the verdict is then unverified. */
  readonly done: Promise<void>;
  error: unknown;
  /** The latest plan, once there is one. */
  plan: Plan | undefined;
  finished = false;
  cancelled = false;
  readonly #planning: Planning;
  readonly #scheduler: Scheduler;
  readonly #events = new EventEmitter().setMaxListeners(0);
  readonly #ran = new Map<string, Ran>();
  readonly #retries: Retries;
  #results = new Map<string, TaskResult>();
  #announcing: NodeJS.Timeout | undefined;
  #withdraw = (): void => {};
  #replan = (): void => {};

  constructor(planning: Planning, scheduler: Scheduler) {
    this.#planning = planning;
    this.#scheduler = scheduler;
    this.#retries = new Retries(planning);
    this.done = this.#run()
      .then(async () => {
        this.#withdraw();
        if (this.plan && !this.cancelled) await planning.sharing?.publish(this.plan, this.#ran);
      })
      .catch((error: unknown) => {
        this.error = error;
      })
      .finally(() => {
        this.#withdraw();
        this.finished = true;
        this.#events.emit('update');
      });
  }

  verdict(): Verdict {
    const verdict = verdictOf(this.plan, [...this.#results.values()], this.#planning.sharing);
    if (this.error !== undefined)
      return { ...verdict, status: 'unverified', notes: [messageOf(this.error)] };
    const complete = this.finished && !this.cancelled;
    return complete || verdict.status === 'failed' ? verdict : { ...verdict, status: 'pending' };
  }

  /** Resolves when the condition holds, the check is over, or the time is up. */
  until(condition: () => boolean, timeoutMs: number): Promise<void> {
    return new Promise((resolve) => {
      const finish = (): void => {
        clearTimeout(timer);
        this.#events.off('update', test);
        resolve();
      };
      const test = (): void => {
        if (this.finished || (this.plan && condition())) finish();
      };
      const timer = setTimeout(finish, Math.min(Math.max(timeoutMs, 0), 2 ** 31 - 1));
      this.#events.on('update', test);
      test();
    });
  }

  /** Calls back whenever the verdict may have changed. */
  onUpdate(listener: () => void): void {
    this.#events.on('update', listener);
  }

  cancel(): void {
    this.cancelled ||= !this.finished;
    this.#replan();
  }

  async #run(): Promise<void> {
    while (!this.cancelled) {
      const ran = new Map(this.#ran);
      const plan = await this.#planning.plan(ran);
      if (this.cancelled) return;
      // The plan takes a task that ended meanwhile for pending.
      if ([...this.#ran].some(([key, one]) => ran.get(key) !== one)) continue;
      if (this.plan && this.#planning.wasEditedSince(this.plan)) this.#retries.forgetCleanRuns();
      this.plan = plan;
      this.#results = new Map();
      for (const step of plan.steps) this.#results.set(step.key, this.#resultFor(step));
      const pending = plan.steps.filter(({ key }) => this.#isPending(key));
      if (pending.length === 0) return;
      warmWaiting(plan, pending);
      const allRan = await this.#runSteps(plan, this.#readyAmong(pending));
      if (allRan && this.#planning.isCurrent(plan)) return;
    }
  }

  #isPending(key: string): boolean {
    return this.#results.get(key)?.status === 'pending';
  }

  /** A task that never ran may need any build, and one that must run again may have met one at work. */
  #readyAmong(pending: Step[]): Step[] {
    const isBuilding = pending.some(({ task }) => task.kind === BUILD);
    return pending.filter(
      ({ key, task, result, waitsFor = [] }) =>
        !waitsFor.some((build) => this.#isPending(build)) &&
        !(
          isBuilding &&
          task.kind !== BUILD &&
          (result.durationMs === undefined || this.#retries.hasRun(key))
        ),
    );
  }

  /** Resolves when all have run, or as soon as one needs a new plan. */
  #runSteps(plan: Plan, steps: Step[]): Promise<boolean> {
    return new Promise((resolve, reject) => {
      this.#replan = () => resolve(false);
      let remaining = steps.length;
      const watch = (step: Step): Watcher => ({
        preview: (attempt) => this.#show(step, resultOfRun(step, attempt)),
        settle: (outcome) => {
          remaining -= 1;
          if (outcome.kind === 'crashed') reject(new Error(messageOf(outcome.error)));
          else if (!this.#settle(plan, step, outcome)) resolve(false);
          else if (remaining === 0) resolve(true);
        },
      });
      const withdrawEarlier = this.#withdraw;
      this.#withdraw = this.#scheduler.submit(
        plan,
        steps.map((step) => [step, watch(step)]),
      );
      withdrawEarlier();
      this.#events.emit('update');
    });
  }

  /** Says whether the step has its result under this plan. */
  #settle(plan: Plan, step: Step, outcome: Outcome): boolean {
    if (!('attempt' in outcome)) return false;
    const counts = this.#retries.note(plan, step, outcome);
    if (!counts || outcome.kind !== 'ran') return false;
    const result = resultOfRun(step, outcome.attempt);
    this.#ran.set(step.key, { attempt: outcome.attempt, result });
    // A run that an earlier plan started may have seen other bytes. The next plan compares them.
    const isOurs = outcome.generation === plan.project.generation;
    if (isOurs) this.#show(step, result);
    // After a build, what waited for it can be compared.
    return isOurs && step.task.kind !== BUILD;
  }

  #resultFor(step: Step): TaskResult {
    const { task, result, waitsFor = [] } = step;
    const broken = waitsFor
      .map((build) => this.#results.get(build))
      .find((build) => build?.status !== 'passed' && build?.status !== 'pending');
    if (broken) return resultOf(task, unverified(describeBroken(broken)), result.reason);
    return this.#retries.lastWordOn(step) ?? result;
  }

  #show(step: Step, result: TaskResult): void {
    this.#results.set(step.key, result);
    // Listeners read the whole verdict, so the results of a large plan are announced in bunches.
    const pauseMs = Math.floor(this.#results.size / 250) * 5;
    if (pauseMs === 0) return void this.#events.emit('update');
    if (this.#announcing) return;
    this.#announcing = setTimeout(() => {
      this.#announcing = undefined;
      this.#events.emit('update');
    }, pauseMs).unref();
  }
}

/** Their runners start while the builds that they wait for run. */
function warmWaiting({ project }: Plan, pending: readonly Step[]): void {
  const waiting = pending.filter(({ waitsFor, task }) => waitsFor && task.kind !== BUILD);
  const suites = groupBy(waiting, ({ suite }) => suite.id).slice(0, project.context.concurrency);
  for (const [{ suite, task }] of suites) suite.warm?.(project.contextOf(task.module));
}
