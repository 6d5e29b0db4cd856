import { BUILD, taskKey, type Input, type Task } from '@affected/core';
import { attemptsIn, type Evidence } from './evidence.ts';
import type { Entry } from './plan.ts';
import type { Project } from './project.ts';
import type { State } from './state.ts';

/** The builds of one plan: which task needs which, and which hold. */
export class Builds {
  readonly #state: State;
  readonly #project: Project;
  readonly #evidence: Evidence;
  readonly #entries: ReadonlyMap<string, Entry>;
  /** Without the edges that would close a cycle. */
  readonly #upstream = new Map<string, Entry[]>();
  readonly #holds = new Map<string, boolean>();

  constructor(state: State, project: Project, evidence: Evidence, entries: readonly Entry[]) {
    this.#state = state;
    this.#project = project;
    this.#evidence = evidence;
    this.#entries = new Map(
      entries.filter(({ task }) => task.kind === BUILD).map((entry) => [entry.key, entry]),
    );
    for (const entry of this.#entries.values()) this.#order(entry, new Set());
  }

  /** What it declares, and what its latest run turned out to need. */
  neededBy(task: Task): Entry[] {
    // A runner whose config does not load may lack no more than a build.
    const isSettled = task.ending && (task.kind === BUILD || task.ending.status === 'excluded');
    if (this.#entries.size === 0 || isSettled) return [];
    return this.#upstream.get(taskKey(task)) ?? this.#allFor(task);
  }

  declaredFor(task: Task): Entry[] {
    const module = this.#project.isTest(task) ? this.#project.moduleNamed(task.module) : undefined;
    return this.named([...(task.needs ?? []), ...(module?.needs ?? [])]);
  }

  named(keys: readonly string[] = []): Entry[] {
    return [...new Set(keys)].flatMap((key) => this.#entries.get(key) ?? []);
  }

  /** Whether its output is what its sources give, as are those of the builds before it. */
  holds({ key, task, suite }: Entry): boolean {
    return this.#holds.getOrInsertComputed(
      key,
      () =>
        !task.ending &&
        this.neededBy(task).every((upstream) => this.holds(upstream)) &&
        this.#state.records
          .historyOf(key)
          .passes.some((pass) => this.#evidence.differences(task, suite, pass).length === 0),
    );
  }

  /** All that these builds and those before them write. */
  outputOf(builds: readonly Entry[]): Input[] {
    const all = new Set(builds);
    for (const { task } of all) for (const upstream of this.neededBy(task)) all.add(upstream);
    return [...all].flatMap(({ task }) => productsOf(task));
  }

  #allFor(task: Task): Entry[] {
    const [latest] = attemptsIn(this.#state.records.historyOf(taskKey(task)));
    return [...new Set([...this.declaredFor(task), ...this.named(latest?.footprint.needs)])];
  }

  #order({ key, task }: Entry, path: Set<string>): void {
    if (this.#upstream.has(key)) return;
    path.add(key);
    const upstream = this.#allFor(task).filter((entry) => !path.has(entry.key));
    for (const entry of upstream) this.#order(entry, path);
    path.delete(key);
    this.#upstream.set(key, upstream);
  }
}

export function productsOf({ produces = [] }: Task): Input[] {
  return produces.map((pattern): Input => `glob:${pattern}`);
}
