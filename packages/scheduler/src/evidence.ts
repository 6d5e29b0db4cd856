import type { Attempt, History } from '@affected/cache';
import {
  differences,
  digestOf,
  filesAmong,
  reasonToRun,
  taskKey,
  type CodeFact,
  type Difference,
  type Footprint,
  type Present,
  type Shape,
  type Suite,
  type Task,
} from '@affected/core';
import type { Memos } from './memos.ts';
import type { Project } from './project.ts';
import { Scopes } from './scopes.ts';
import type { State } from './state.ts';

/** An earlier run that holds for the bytes now on disk, or why there is none. */
export type Finding = { holds: Attempt } | { reason: string | undefined };

/** Compares footprints with one state of the project. */
export class Evidence {
  readonly scopes: Scopes;
  readonly #state: State;
  readonly #memos: Memos;
  readonly #project: Project;
  readonly #differences = new WeakMap<Footprint, Difference[]>();
  readonly #tasks = new Set<Task>();
  #named: Set<string> | undefined;

  constructor(state: State, memos: Memos, project: Project) {
    this.#state = state;
    this.#memos = memos;
    this.#project = project;
    this.scopes = new Scopes(state, project);
  }

  /** Makes these tasks' footprints count as evidence that a file is read in plain sight. */
  consider(tasks: readonly Task[]): void {
    for (const task of tasks) this.#tasks.add(task);
  }

  differences(task: Task, suite: Suite, footprint: Footprint): Difference[] {
    return this.#differences.getOrInsertComputed(footprint, () =>
      differences(footprint, this.#present(task, suite, footprint)),
    );
  }

  /** The first attempt that holds. One that holds byte for byte goes first, as that needs no runner. */
  async find(task: Task, suite: Suite, attempts: readonly Attempt[]): Promise<Finding> {
    const exact = attempts.find(
      ({ footprint }) => this.differences(task, suite, footprint).length === 0,
    );
    if (exact) return { holds: exact };
    let firstReason: string | undefined;
    for (const attempt of attempts) {
      const { footprint } = attempt;
      const reason = await reasonToRun(
        this.differences(task, suite, footprint),
        this.#present(task, suite, footprint),
      );
      if (reason === undefined) return { holds: attempt };
      firstReason ??= reason;
    }
    return { reason: firstReason };
  }

  /** The present shape of a file that the footprint holds as code. */
  shapeOf(
    task: Task,
    suite: Suite,
    footprint: Footprint,
    code: CodeFact,
  ): Promise<Shape | undefined> {
    return this.#present(task, suite, footprint).shape(code);
  }

  #present(task: Task, suite: Suite, footprint: Footprint): Present {
    const context = this.#project.contextOf(task.module);
    const definition = this.#project.definitionOf(task);
    const digest: Present['digest'] = (input) => this.#state.observer.digest(input, context.env);
    return {
      definition,
      digest,
      changedSince: (module, snapshot, blind) => this.scopes.changedSince(module, snapshot, blind),
      isNamed: (path) => this.#namedFiles().has(path) || this.#state.outputs.has(path),
      shape: (code) => {
        const configs = task.uses.map((file) => digest(`file:${file}`));
        const variables = footprint.facts.filter(([input]) => input.startsWith('env:'));
        const setting = digestOf([suite.id, definition, context.epoch, configs, variables]);
        return this.#memos.shape(code, setting, async () =>
          suite.shape?.(code.file, code.variant, context),
        );
      },
    };
  }

  #namedFiles(): Set<string> {
    if (!this.#named) {
      const latest = [...this.#tasks].flatMap((task) =>
        attemptsIn(this.#state.records.historyOf(taskKey(task))).slice(0, 2),
      );
      const facts = new Set(latest.flatMap(({ footprint }) => footprint.facts));
      this.#named = new Set([
        ...filesAmong([...facts].map(([input]) => input)),
        ...latest.flatMap(({ footprint }) => [
          ...footprint.code.map(({ file }) => file),
          ...footprint.outputs,
        ]),
      ]);
    }
    return this.#named;
  }
}

/** The latest first, so that a failure overrules an earlier pass on the same bytes. */
export function attemptsIn({ setback, passes, durationMs }: History): Attempt[] {
  const passed = passes.map((footprint): Attempt => ({
    ending: { status: 'passed', failures: [] },
    footprint,
    durationMs,
  }));
  return setback ? [setback, ...passed] : passed;
}
