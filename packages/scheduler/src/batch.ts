import {
  messageOf,
  splitInput,
  taskKey,
  UNRECORDED,
  unverified,
  type Ending,
  type Input,
  type Task,
  type Usage,
} from '@affected/core';
import type { Mark } from '@affected/workspace';
import { attemptsIn } from './evidence.ts';
import { finish, type Finished } from './finish.ts';
import type { Job, Outcome, Watcher } from './job.ts';
import type { Plan } from './plan.ts';
import { inScope, touchedInTree } from './recording.ts';
import { isAudit } from './request.ts';
import { alone } from './service-lock.ts';
import type { State } from './state.ts';

/** Jobs that one runner works through in one go. */
export class Batch {
  readonly jobs: ReadonlyMap<string, Job>;
  readonly first: Job;
  readonly #state: State;
  readonly #plan: Plan;
  readonly #mark: Mark;
  readonly #abort = new AbortController();
  readonly #running = new Map<Job, { since: number; timer: NodeJS.Timeout }>();
  readonly #finished = new Map<Job, Finished>();
  /** Once these have ended, the rest of the batch gives way to a newer plan. */
  #lastToRun: Set<Job> | undefined;
  /** A runner can also hang while no task runs: before the first, between two, or in teardown. */
  #lull: NodeJS.Timeout | undefined;

  constructor(state: State, jobs: readonly [Job, ...Job[]]) {
    this.#state = state;
    [this.first] = jobs;
    this.#plan = this.first.plan;
    this.jobs = new Map(jobs.map((job) => [job.step.key, job]));
    this.#mark = this.#plan.mark;
  }

  async run(): Promise<Map<Job, Outcome>> {
    const work = (): Promise<void> => this.#runTasks();
    await (this.first.runsAlone
      ? alone(this.#state.servicesDir, this.#abort.signal, work)
      : work());
    await this.#state.sweep(this.#plan.project.context.env);
    return this.#outcomes();
  }

  async #runTasks(): Promise<void> {
    const { suite, task } = this.first.step;
    const context = this.#plan.project.contextOf(task.module);
    const jobs = [...this.jobs.values()];
    this.#limitLull();
    let trouble = 'its runner did not report it';
    try {
      for (const { beforeRun } of this.#plan.project.ecosystems) beforeRun?.();
      await suite.run(
        jobs.map((job) => job.step.task),
        context,
        {
          signal: this.#abort.signal,
          plainOrder: isAudit(this.#plan.selection),
          started: (started) => this.#started(this.#jobOf(started)),
          postponed: (postponed) => {
            this.#stopClock(this.#jobOf(postponed));
            this.#limitLull();
          },
          ended: (ended, ...report) => this.#ended(this.#jobOf(ended), ...report),
        },
      );
    } catch (error) {
      trouble = messageOf(error);
    }
    if (!this.#abort.signal.aborted) {
      for (const job of this.#unfinished()) this.#ended(job, unverified(trouble), UNRECORDED);
    }
    clearTimeout(this.#lull);
    for (const { timer } of this.#running.values()) clearTimeout(timer);
  }

  /** After a sweep: stops at once if a running task's inputs changed, else before the next one starts. */
  giveWayToChanges(): void {
    if (this.#plan.project.generation === this.#state.tree.generation) return;
    const touched = touchedInTree(this.#state, this.#plan, this.#mark).filter(
      (path) => !this.#state.outputs.has(path),
    );
    if (touched.length === 0) return;
    if ([...this.#running.keys()].some((job) => this.#isReached(job, touched))) this.cancel();
    this.#lastToRun ??= new Set(this.#running.keys());
    this.#stopIfDone();
  }

  /** Shows a watcher that joins late how its task ended, unless the inputs were touched since. */
  catchUp(job: Job, watcher: Watcher): void {
    const finished = this.#finished.get(job);
    if (finished?.kind !== 'ran') return;
    const { footprint } = finished.attempt;
    const touched = [
      ...footprint.facts.map(([input]) => input),
      ...footprint.code.map(({ file }): Input => `file:${file}`),
    ].flatMap((input) => this.#state.observer.touchedSince(input, this.#mark));
    if (
      touched.every((path) => footprint.outputs.includes(path)) &&
      !this.#scopeWasTouched(finished.attempt)
    )
      watcher.preview(finished.attempt);
  }

  cancelIfUnwatched(): void {
    if ([...this.jobs.values()].every((job) => job.watchers.size === 0 || this.#finished.has(job)))
      this.#stop();
  }

  cancel(): void {
    this.#abort.abort();
  }

  /** Lets a batch whose tasks have all ended finish in its own time. */
  #stop(): void {
    if (this.#finished.size < this.jobs.size) this.cancel();
  }

  #stopIfDone(): void {
    if (this.#lastToRun?.size === 0) this.#stop();
  }

  #jobOf(task: Task): Job {
    const job = this.jobs.get(taskKey(task));
    if (!job)
      throw new Error(`The runner reported ${taskKey(task)}, which it was not asked to run`);
    return job;
  }

  #unfinished(): Job[] {
    return [...this.jobs.values()].filter((job) => !this.#finished.has(job));
  }

  #limitLull(): void {
    clearTimeout(this.#lull);
    if (this.#running.size === 0) this.#lull = this.#limitTime(this.#unfinished());
  }

  #started(job: Job): void {
    clearTimeout(this.#lull);
    if (!this.#running.has(job))
      this.#running.set(job, { since: performance.now(), timer: this.#limitTime([job]) });
  }

  #stopClock(job: Job): void {
    clearTimeout(this.#running.get(job)?.timer);
    this.#running.delete(job);
  }

  #limitTime(jobs: readonly Job[]): NodeJS.Timeout {
    const { timeoutSeconds } = this.#plan.project.config;
    return setTimeout(() => {
      const ending = unverified(`stopped after the time limit of ${timeoutSeconds} s`);
      for (const job of jobs) this.#ended(job, ending, UNRECORDED);
      this.cancel();
    }, timeoutSeconds * 1000);
  }

  #ended(job: Job, ending: Ending, usage: Usage, givenMs?: number): void {
    const running = this.#running.get(job);
    this.#stopClock(job);
    const timedMs = running
      ? performance.now() - running.since
      : this.#finished.get(job)?.attempt.durationMs;
    const durationMs = Math.round(givenMs ?? timedMs ?? 0);

    const finished = finish(this.#state, this.#plan, job.step, { ending, usage, durationMs });
    const { attempt } = finished;
    this.#state.outputs.add(attempt.footprint.outputs);
    this.#finished.set(job, finished);
    // The rest would probably load the same stale output.
    if (finished.kind === 'premature') this.#lastToRun ??= new Set(this.#running.keys());
    if (
      finished.kind === 'ran' &&
      (attempt.ending.status === 'passed' || !this.#scopeWasTouched(attempt))
    ) {
      for (const watcher of job.watchers) watcher.preview(attempt);
    }
    this.#limitLull();
    this.#lastToRun?.delete(job);
    this.#stopIfDone();
  }

  /** A failure is passed on at once, so it cannot wait for the sweep at the end. */
  #scopeWasTouched({ footprint }: Finished['attempt']): boolean {
    if (footprint.blind === undefined) return false;
    this.#state.disk.sweep();
    return inScope(this.#plan, footprint, this.#touchedByOthers()).length > 0;
  }

  #touchedByOthers(): string[] {
    const outputs = new Set(
      [...this.#finished.values()].flatMap(({ attempt }) => attempt.footprint.outputs),
    );
    return touchedInTree(this.#state, this.#plan, this.#mark).filter((path) => !outputs.has(path));
  }

  #outcomes(): Map<Job, Outcome> {
    const touchedByOthers = this.#touchedByOthers();
    const outcomeOf = (job: Job): Outcome => {
      const finished = this.#finished.get(job);
      if (!finished) return { kind: 'dropped' };
      const { attempt } = finished;
      const touched = [
        ...(finished.kind === 'disturbed' ? finished.touched : []),
        ...inScope(this.#plan, attempt.footprint, touchedByOthers),
      ];
      return touched.length > 0 ? { kind: 'disturbed', attempt, touched } : finished;
    };
    return new Map([...this.jobs.values()].map((job) => [job, outcomeOf(job)]));
  }

  #isReached({ step }: Job, touched: string[]): boolean {
    const [latest] = attemptsIn(this.#state.records.historyOf(step.key));
    if (!latest) return this.#plan.graph.affectedBy(touched).reachOf(step.task) !== undefined;
    const { facts, code } = latest.footprint;
    const used = new Set([
      ...facts.map(([input]) => splitInput(input)[1]),
      ...code.map(({ file }) => file),
    ]);
    return (
      touched.some((path) => used.has(path)) ||
      inScope(this.#plan, latest.footprint, touched).length > 0
    );
  }
}
