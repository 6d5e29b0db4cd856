import { BUILD, digestOf, likeliestFirst, type RunContext } from '@affected/core';
import { Batch } from './batch.ts';
import { attemptsIn } from './evidence.ts';
import type { Job, Outcome, Watcher } from './job.ts';
import type { Plan, Step } from './plan.ts';
import { isAudit } from './request.ts';
import type { State } from './state.ts';

/**
 * Runs the pending steps of all checks under one limit on concurrency. A step that is already
 * queued or running is joined, not run twice, so a burst of edits becomes one run.
 */
export class Scheduler {
  readonly #state: State;
  readonly #jobs = new Map<string, Job>();
  readonly #queue = new Set<Job>();
  readonly #batches = new Map<Batch, { slots: number; done: Promise<void> }>();
  readonly #contextIds = new WeakMap<RunContext, string>();
  #closed = false;

  constructor(state: State) {
    this.#state = state;
  }

  get busy(): boolean {
    return this.#jobs.size > 0;
  }

  /** Returns a function that withdraws the watchers. A job that nobody watches is cancelled. */
  submit(plan: Plan, watched: readonly (readonly [Step, Watcher])[]): () => void {
    const joined = watched.map(([step, watcher]) => {
      const job = this.#jobFor(plan, step);
      job.watchers.add(watcher);
      for (const batch of this.#batches.keys()) batch.catchUp(job, watcher);
      return [job, watcher] as const;
    });
    this.#dispatch();
    return () => {
      for (const [job, watcher] of joined) {
        job.watchers.delete(watcher);
        if (job.watchers.size === 0 && this.#queue.delete(job)) this.#jobs.delete(job.id);
      }
      for (const batch of this.#batches.keys()) batch.cancelIfUnwatched();
    };
  }

  giveWayToChanges(): void {
    for (const batch of this.#batches.keys()) batch.giveWayToChanges();
  }

  async close(): Promise<void> {
    this.#closed = true;
    for (const batch of this.#batches.keys()) batch.cancel();
    await Promise.all([...this.#batches.values()].map(({ done }) => done));
  }

  #jobFor(plan: Plan, step: Step): Job {
    const lane = `${step.suite.id} ${this.#idOf(plan.project.contextOf(step.task.module))}`;
    const id = `${lane} ${step.key} ${plan.project.definitionOf(step.task)}`;
    const known = this.#jobs.get(id);
    if (known) return this.#queue.has(known) ? Object.assign(known, { plan, step }) : known;
    const [latest] = attemptsIn(this.#state.records.historyOf(step.key));
    const runsAlone = latest?.footprint.usesService === true;
    const job: Job = { id, lane, runsAlone, plan, step, watchers: new Set() };
    this.#jobs.set(id, job);
    this.#queue.add(job);
    return job;
  }

  #idOf(context: RunContext): string {
    return this.#contextIds.getOrInsertComputed(context, () =>
      digestOf([context.env, context.node]),
    );
  }

  /** Tests wait for builds, so one build always goes first if the likeliest test fits beside it. */
  #inTurn(): Job[] {
    const queued = [...this.#queue].sort(inOrder);
    const isBuild = ({ step }: Job): boolean => step.task.kind === BUILD;
    const [first] = queued;
    const build = queued.find(isBuild);
    const hasRoom = first && first.step.parallelism < first.plan.project.context.concurrency;
    return build && hasRoom && ![...this.#batches.keys()].some((batch) => isBuild(batch.first))
      ? [build, ...queued.filter((job) => job !== build)]
      : queued;
  }

  #dispatch(): void {
    const queued = this.#inTurn();
    for (const first of queued) {
      const active = [...this.#batches];
      if (
        this.#closed ||
        !this.#queue.has(first) ||
        active.some(
          ([{ first: other }]) =>
            other.step.suite.id === first.step.suite.id || (other.runsAlone && first.runsAlone),
        )
      )
        continue;
      const rest = queued.filter(
        (job) =>
          job !== first &&
          !first.runsAlone &&
          !job.runsAlone &&
          job.lane === first.lane &&
          job.plan === first.plan,
      );
      const limit = first.plan.project.context.concurrency;
      const slots = Math.min(first.step.parallelism, rest.length + 1, limit);
      // Waiting for room, not letting smaller batches past, keeps the order.
      if (active.reduce((sum, [, held]) => sum + held.slots, slots) > limit) return;
      for (const job of [first, ...rest]) this.#queue.delete(job);
      const batch = new Batch(this.#state, [first, ...rest]);
      this.#batches.set(batch, { slots, done: this.#run(batch) });
    }
  }

  async #run(batch: Batch): Promise<void> {
    const outcomes = await batch
      .run()
      .catch(
        (error: unknown) =>
          new Map<Job, Outcome>(
            [...batch.jobs.values()].map((job) => [job, { kind: 'crashed', error }]),
          ),
      );
    this.#batches.delete(batch);
    for (const [job, outcome] of outcomes) this.#settle(job, outcome);
    this.#dispatch();
  }

  #settle(job: Job, outcome: Outcome): void {
    this.#jobs.delete(job.id);
    if (outcome.kind === 'ran' || outcome.kind === 'premature')
      this.#state.records.add(job.step.key, outcome.attempt);
    for (const watcher of job.watchers) watcher.settle(outcome);
  }
}

function inOrder(a: Job, b: Job): number {
  const [isPlain, isOtherPlain] = [isAudit(a.plan.selection), isAudit(b.plan.selection)];
  if (isPlain && isOtherPlain) return (a.step.task.file ?? '') < (b.step.task.file ?? '') ? -1 : 1;
  return (
    Number(isPlain) - Number(isOtherPlain) || likeliestFirst(a.step.likelihood, b.step.likelihood)
  );
}
