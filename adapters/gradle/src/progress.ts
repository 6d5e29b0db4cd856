import {
  UNRECORDED,
  type Ending,
  type Input,
  type Run,
  type Task,
  type Usage,
} from '@affected/core';
import type { Recorded } from './recording.ts';
import type { Part, Unit } from './units.ts';

const WORST_FIRST: Ending['status'][] = ['failed', 'unverified', 'passed', 'excluded'];

/** Joins the endings of each task's parts, and tells the core. */
export class Progress {
  readonly #run: Run;
  readonly #units: ReadonlyMap<Task, Unit>;
  readonly #environment: readonly Input[];
  readonly #unsettled: Set<Part>;
  readonly #settled = new Map<Part, Ending>();
  readonly #recorded = new Map<Part, Recorded>();
  readonly #running = new Map<Task, number>();
  readonly #durations = new Map<Task, number>();

  constructor(units: readonly Unit[], environment: readonly Input[], run: Run) {
    this.#run = run;
    this.#units = new Map(units.map((unit) => [unit.task, unit]));
    this.#environment = environment;
    this.#unsettled = new Set(units.flatMap(({ parts }) => parts));
  }

  get unsettled(): Part[] {
    return [...this.#unsettled];
  }

  durationOf(parts: readonly Part[]): number {
    return Math.round(parts.reduce((sum, { task }) => sum + (this.#durations.get(task) ?? 0), 0));
  }

  started({ task }: Part): void {
    if (!this.#running.has(task)) this.#running.set(task, performance.now());
    this.#run.started(task);
  }

  /** More of its classes may come, until its Gradle task ends. */
  paused({ task }: Pick<Part, 'task'>): void {
    const since = this.#running.get(task);
    if (since === undefined) return;
    this.#running.delete(task);
    this.#durations.set(task, (this.#durations.get(task) ?? 0) + performance.now() - since);
    this.#run.postponed(task);
  }

  /** The time limit is for a build that stands still, however long it takes to compile. */
  noteActivity(): void {
    const [waiting] = this.#unsettled;
    if (waiting && this.#running.size === 0) this.#run.postponed(waiting.task);
  }

  pauseAll(): void {
    for (const task of this.#running.keys()) this.paused({ task });
  }

  /** A failure cannot wait for the rest. */
  failing(part: Part, ending: Ending, recorded: Recorded): void {
    this.#recorded.set(part, recorded);
    this.#tell(part, ending);
  }

  settle(part: Part, ending: Ending, recorded: Recorded): void {
    this.#recorded.set(part, recorded);
    this.#settled.set(part, ending);
    this.#unsettled.delete(part);
    if (
      ending.status === 'failed' ||
      this.#partsBeside(part).every((one) => this.#settled.has(one))
    )
      this.#tell(part, ending);
  }

  /** With the part itself. */
  #partsBeside({ task }: Part): Part[] {
    return this.#units.get(task)?.parts ?? [];
  }

  #tell(part: Part, ending: Ending): void {
    const parts = this.#partsBeside(part);
    const [worst = ending] = parts
      .flatMap((one) => (one === part ? ending : (this.#settled.get(one) ?? [])))
      .sort((a, b) => WORST_FIRST.indexOf(a.status) - WORST_FIRST.indexOf(b.status));
    const recorded = parts.flatMap((one) => this.#recorded.get(one) ?? []);
    const usage: Usage = {
      inputs: [
        ...parts.flatMap(({ inputs }) => inputs),
        this.#environment,
        ...recorded.map(({ inputs }) => inputs),
      ].flat(),
      code: [],
      outputs: recorded.flatMap(({ outputs }) => outputs),
    };
    this.paused(part);
    const durationMs = this.durationOf([part]);
    this.#run.ended(
      part.task,
      worst,
      worst.status === 'unverified' ? UNRECORDED : usage,
      durationMs,
    );
  }
}
