import { join } from 'node:path';
import {
  relativeTo,
  unverified,
  type Ending,
  type Run,
  type RunContext,
  type Task,
  type Usage,
} from '@affected/core';
import { wasKilled } from '@affected/process';
import { companionsFor } from './companions.ts';
import { asFailure, endingOf, wrongCheckoutIn } from './endings.ts';
import type { Parent } from './parent.ts';
import type { PythonEvent, PythonFailure, PythonUsage } from './protocol.ts';
import type { Runner } from './runner.ts';
import { configInputsOf, usageOf } from './usage.ts';
import type { Workspace } from './workspace.ts';

const UNRECORDED: PythonUsage = {
  inputs: [],
  code: [],
  outputs: [],
  blind: 'ended without a record',
  usesService: false,
};
const NO_TESTS: Ending = { status: 'excluded', failures: [], note: 'holds no tests' };

export interface Setting {
  workspace: Workspace;
  runner: Runner;
  context: RunContext;
  /** Every test file of the project, in pytest's order. */
  allFiles: string[];
}

/** Runs test files each in a process of its own, and in pytest's plain order those that need it. */
export class TestRun {
  readonly #setting: Setting;
  readonly #run: Run;
  /** The tasks that have no ending yet, by file. */
  readonly #open: Map<string, Task>;
  readonly #isWholeSuite: boolean;
  readonly #empty: [Task, Promise<Usage>][] = [];
  readonly #reports: Promise<void>[] = [];
  #hoists = true;

  constructor(setting: Setting, tasks: readonly Task[], run: Run) {
    this.#setting = setting;
    this.#run = run;
    this.#open = new Map(tasks.map((task) => [task.file ?? '', task]));
    this.#isWholeSuite = setting.allFiles.every((file) => this.#open.has(file));
  }

  async run(): Promise<void> {
    const { runner, allFiles, workspace } = this.#setting;
    const { standsAlone, companions } = runner.lessons;
    /** Files that failed alone, each with where it did. */
    const doubted = new Map<string, string>();
    const accompanied = new Set<string>();
    const isFinalAlone = (file: string, failures: PythonFailure[]): boolean => {
      const known = companions.get(file) ?? [];
      const others = failures.length > 0 ? allFiles.filter((other) => other !== file) : [];
      const more = companionsFor(failures, others, workspace.view).filter(
        (other) => !known.includes(other),
      );
      if (more.length > 0) {
        companions.set(file, [...known, ...more]);
        accompanied.add(file);
        return false;
      }
      if (failures.length === 0) standsAlone.set(file, true);
      // A full run can show whether a file that has never passed alone needs the others.
      else if (!standsAlone.has(file) && this.#isWholeSuite && allFiles.length > 1)
        doubted.set(file, placesOf(failures));
      return !doubted.has(file);
    };
    try {
      do {
        accompanied.clear();
        await this.#serve(
          false,
          (file) => !this.#run.plainOrder && standsAlone.get(file) !== false && !doubted.has(file),
          isFinalAlone,
        );
      } while (accompanied.size > 0);
      await this.#serve(
        true,
        () => true,
        (file, failures) => {
          if (doubted.has(file)) standsAlone.set(file, doubted.get(file) === placesOf(failures));
          return true;
        },
      );
    } finally {
      runner.lessons.save();
      await Promise.all(this.#reports);
    }
    if (this.#empty.length === allFiles.length) {
      for (const [task, usage] of this.#empty)
        this.#run.ended(task, unverified('pytest found no tests'), await usage);
    }
  }

  /** `isFinal` decides whether a file's result stands or the file stays open. */
  async #serve(
    inPlainOrder: boolean,
    includes: (file: string) => boolean,
    isFinal: (file: string, failures: PythonFailure[]) => boolean,
  ): Promise<void> {
    const { runner, context, allFiles } = this.#setting;
    const { companions } = runner.lessons;
    const absolute = (file: string): string => join(context.root, file);
    const wanted = (): string[] => [...this.#open.keys()].filter(includes);
    if (wanted().length === 0 || this.#run.signal.aborted) return;

    const hoists = this.#hoists;
    let current: string | undefined;
    const onEvent = (event: PythonEvent, parent: Parent): void => {
      if (this.#run.signal.aborted) return;
      if (event.type === 'unhoistable') this.#hoists = false;
      else if (event.type === 'broken') {
        for (const file of wanted()) this.#end(file, [asFailure(event.error)], event.usage, parent);
      } else if ('file' in event) {
        const file = relativeTo(context.root, event.file);
        const task = this.#open.get(file);
        current = event.type === 'started' ? file : undefined;
        if (!task) return;
        if (event.type === 'started') this.#run.started(task);
        else if (event.type === 'crashed')
          this.#end(
            file,
            [{ ...event.failure, output: parent.resident.group.output.slice(-5000) }],
            UNRECORDED,
            parent,
          );
        else if (isFinal(file, event.failures))
          this.#end(file, event.failures, event.usage, parent, event.isEmpty);
        else this.#run.postponed(task);
      }
    };
    const argument = (workers: number): object => ({
      files: (inPlainOrder ? allFiles : wanted()).map(absolute),
      last: inPlainOrder
        ? absolute(allFiles.findLast((file) => this.#open.has(file)) ?? '')
        : undefined,
      workers: inPlainOrder ? 1 : Math.min(workers, context.concurrency),
      hoists,
      companions: Object.fromEntries(
        [...companions].map(([file, others]) => [absolute(file), others.map(absolute)]),
      ),
    });
    const { parent, exit } = await runner.serve(context, {
      method: 'run',
      argument,
      onEvent,
      signal: this.#run.signal,
    });

    // Where files share the session's own process, a crash ends that too.
    if (current !== undefined && this.#open.has(current) && !this.#run.signal.aborted) {
      this.#end(
        current,
        [
          {
            ...asFailure({ text: `Python ${exit ?? 'stopped'}`, frames: [] }),
            name: 'did not run to its end',
          },
        ],
        UNRECORDED,
        parent,
      );
    } else if (hoists === this.#hoists) return;
    await this.#serve(inPlainOrder, includes, isFinal);
  }

  #end(
    file: string,
    failures: PythonFailure[],
    recorded: PythonUsage,
    parent: Parent,
    isEmpty = false,
  ): void {
    const { workspace, runner, context } = this.#setting;
    const { view } = workspace;
    const { project } = runner;
    const task = this.#open.get(file);
    if (!task) return;
    this.#open.delete(file);

    const shared = [...configInputsOf(project.module.dir), ...parent.preloadInputs];
    const usage = usageOf(file, recorded, view.root, (loaded) =>
      runner.partsOf(loaded, context),
    ).then((own) => ({ ...own, inputs: [...own.inputs, ...shared] }));
    const killed = failures.find(({ text }) => recorded === UNRECORDED && wasKilled(text));
    const holdsNoTests = isEmpty && failures.length === 0;
    if (holdsNoTests) this.#empty.push([task, usage]);
    const ending =
      (killed && unverified(killed.text)) ??
      wrongCheckoutIn(recorded, view.root) ??
      (holdsNoTests ? NO_TESTS : endingOf(workspace, project, file, failures));
    this.#reports.push(usage.then((used) => this.#run.ended(task, ending, used)));
  }
}

function placesOf(failures: PythonFailure[]): string {
  return failures.map(({ name, frames }) => `${name}:${frames.at(-1)?.line}`).join();
}
