import type { Attempt } from '@affected/cache';
import {
  splitInput,
  subjectOf,
  taskKey,
  type Affected,
  type Difference,
  type Ending,
  type Footprint,
  type Likelihood,
  type ModuleGraph,
  type Reach,
  type Suite,
  type Task,
  type TaskResult,
} from '@affected/core';
import { concerns, CONFIG_FILE, globMatcher, type Mark } from '@affected/workspace';
import pLimit from 'p-limit';
import { attemptsIn, type Evidence } from './evidence.ts';
import type { Project } from './project.ts';
import type { Request, Selection } from './request.ts';
import type { State } from './state.ts';

/** A selected task: settled already, or pending. */
export interface Step {
  key: string;
  task: Task;
  suite: Suite;
  parallelism: number;
  result: TaskResult;
  likelihood: Likelihood;
}

export interface Plan {
  /** Taken right after the sweep that the plan rests on. */
  mark: Mark;
  project: Project;
  evidence: Evidence;
  graph: ModuleGraph;
  selection: Selection;
  /** Files outside the tree whose change selected a task. */
  changedOutside: string[];
  steps: Step[];
}

/** A task that ran during the check that is being planned again. */
export interface Ran {
  attempt: Attempt;
  result: TaskResult;
}

type Entry = Pick<Step, 'task' | 'suite' | 'parallelism'>;

/** Selects what the changes reach, and settles each task for which an earlier run still holds. */
export class Planner {
  readonly #state: State;
  readonly #project: Project;
  readonly #evidence: Evidence;
  readonly #request: Request;
  readonly #selection: Selection;
  readonly #ran: ReadonlyMap<string, Ran>;
  readonly #changed: ReadonlySet<string>;
  readonly #subjects: ReadonlySet<string>;
  readonly #changedOutside = new Set<string>();

  constructor(
    state: State,
    project: Project,
    evidence: Evidence,
    request: Request,
    selection: Selection,
    ran: ReadonlyMap<string, Ran>,
  ) {
    this.#state = state;
    this.#project = project;
    this.#evidence = evidence;
    this.#request = request;
    this.#selection = selection;
    this.#ran = ran;
    this.#changed = new Set(selection.files);
    this.#subjects = new Set(selection.files.map(subjectOf));
  }

  async plan(mark: Mark): Promise<Plan> {
    const project = this.#project;
    const files = [...this.#selection.files, ...this.#modulesWithChangedInputs()];
    const entries = await this.#entries(project.graph([]).affectedBy(files));
    const graph = project.graph(
      entries.flatMap(({ task }) => (task.isAlsoSource ? [] : (task.file ?? []))),
    );
    const affected = graph.affectedBy(files);
    this.#evidence.consider(entries.map(({ task }) => task));
    const steps = await Promise.all(
      entries.map((entry) => this.#step(entry, graph, affected.reachOf(entry.task))),
    );
    return {
      mark,
      project,
      evidence: this.#evidence,
      graph,
      selection: this.#selection,
      changedOutside: [...this.#changedOutside].sort(),
      steps: steps.filter((step) => step !== undefined),
    };
  }

  #modulesWithChangedInputs(): string[] {
    if (this.#changed.has(CONFIG_FILE)) return this.#project.modules.map(({ dir }) => dir);
    const matchesChange = (pattern: string): boolean =>
      this.#selection.files.some(globMatcher(pattern));
    return this.#project.modules
      .filter((module) => this.#project.settingsOf(module).inputs?.some(matchesChange))
      .map(({ dir }) => dir);
  }

  async #entries(affected: Affected): Promise<Entry[]> {
    const { kinds } = this.#request;
    // Prose affects no module, but can itself be a test that only its suite knows of.
    const graph = this.#project.graph([]);
    const owners = new Set(
      this.#selection.files.flatMap((file) => graph.ownersOf(file).map(({ name }) => name)),
    );
    const suites = this.#project.suites.filter(
      (suite) =>
        this.#selection.all ||
        suite.known ||
        suite.modules.some((module) => affected.modules.has(module) || owners.has(module)),
    );
    const listed = await pLimit(this.#project.context.concurrency).map(suites, async (suite) => {
      const { tasks, parallelism } = await this.#project.list(suite);
      return tasks.map((task): Entry => ({ task, suite, parallelism }));
    });
    return listed.flat().filter(({ task }) => !kinds || kinds.includes(task.kind));
  }

  async #step(
    entry: Entry,
    graph: ModuleGraph,
    reach: Reach | undefined,
  ): Promise<Step | undefined> {
    const { task, suite } = entry;
    const key = taskKey(task);
    const history = this.#state.records.historyOf(key);
    const compare = (footprint: Footprint): Difference[] =>
      this.#evidence.differences(task, suite, footprint);
    // Only a pass lets a task off: one that a change made fail stays selected while the change lasts.
    const stale =
      history.passes.every((pass) => compare(pass).length > 0) &&
      attemptsIn(history)
        .flatMap(({ footprint }) => compare(footprint))
        .filter((one) => this.#selects(one)).length > 0;
    const failing =
      this.#selection.failing &&
      this.#state.records.reload(key).setback?.ending.status === 'failed';
    if (!this.#selection.all && !reach && !stale && !failing && !this.#ran.has(key))
      return undefined;

    const result = await this.#result(entry, key, reach);
    const file = task.file ?? '';
    const likelihood: Likelihood = {
      failedLast: history.setback?.ending.status === 'failed',
      edited: this.#changed.has(file),
      adjacent:
        this.#subjects.has(subjectOf(file)) ||
        graph.importsOf(file).some((target) => this.#changed.has(target)),
      distance: reach?.distance ?? graph.modules.size,
      durationMs: history.durationMs,
    };
    return { ...entry, key, result, likelihood };
  }

  /** Whether a difference is one of the changes asked about. */
  #selects({ input }: Difference): boolean {
    const { stale } = this.#selection;
    if (stale === 'any' || !input) return stale === 'any';
    if (concerns(input, this.#changed)) return true;
    const [kind, path] = splitInput(input);
    const isOutsideChange =
      stale !== undefined &&
      kind === 'file' &&
      !this.#project.view.files.has(path) &&
      this.#state.disk.writtenAtMs(path) > stale.afterMs;
    if (isOutsideChange) this.#changedOutside.add(path);
    return isOutsideChange;
  }

  async #result(
    { task, suite }: Entry,
    key: string,
    reach: Reach | undefined,
  ): Promise<TaskResult> {
    const selected = reach ? `affected by ${reach.changed}` : 'all tasks were asked for';
    if (task.ending) return resultOf(task, task.ending, selected);

    const ran = this.#ran.get(key);
    if (ran && 'holds' in (await this.#evidence.find(task, suite, [ran.attempt])))
      return ran.result;

    const { records } = this.#state;
    const { reuse } = this.#selection;
    const pending = (reason: string): TaskResult => ({
      ...resultOf(task, { status: 'pending', failures: [] }, reason),
      durationMs: records.historyOf(key).durationMs || undefined,
    });
    if (reuse === 'none') return pending(selected);

    let finding = await this.#evidence.find(task, suite, attemptsIn(records.historyOf(key)));
    if ('reason' in finding)
      finding = await this.#evidence.find(task, suite, attemptsIn(records.reload(key)));
    if ('reason' in finding)
      return pending(
        finding.reason ?? (reach ? `${selected}, and has no earlier run` : 'has no earlier run'),
      );

    const { ending, durationMs } = finding.holds;
    if (!['passed', 'excluded'].includes(ending.status) && reuse !== 'all')
      return pending('did not pass last time');
    return {
      ...resultOf(task, ending, 'nothing that it used has changed'),
      cached: true,
      durationMs,
    };
  }
}

export function resultOf(
  { kind, module, file }: Task,
  { status, failures, note, output }: Omit<Ending, 'status'> & Pick<TaskResult, 'status'>,
  reason: string,
): TaskResult {
  return { kind, module, file, status, cached: false, reason: note ?? reason, failures, output };
}
