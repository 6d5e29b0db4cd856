import { digestOf, type RunContext } from '@affected/core';
import { findInterpreter, type Interpreter } from './interpreter.ts';
import type { Lessons } from './lessons.ts';
import { Parent } from './parent.ts';
import type { Project } from './projects.ts';
import type { PythonEvent } from './protocol.ts';
import type { Parts } from './shapes.ts';
import { configInputsOf } from './usage.ts';
import type { Workspace } from './workspace.ts';

const MAX_STARTS = 8;

export interface Served {
  parent: Parent;
  workers: number;
  /** How the fork that served it ended. */
  exit: string | undefined;
}

export interface Order {
  method: 'list' | 'run';
  /** Asked for again if the request has to be repeated. */
  argument: (workers: number) => object;
  onEvent: (event: PythonEvent, parent: Parent) => void;
  signal?: AbortSignal;
}

/** Gets a project's requests to a warm parent that is fit to serve them. */
export class Runner {
  readonly #workspace: Workspace;
  readonly project: Project;
  readonly #interpreters = new Map<RunContext, Promise<Interpreter>>();

  constructor(workspace: Workspace, project: Project) {
    this.#workspace = workspace;
    this.project = project;
  }

  get lessons(): Lessons {
    return this.#workspace.lessonsOf(this.project.module.dir);
  }

  interpreter(context: RunContext): Promise<Interpreter> {
    return this.#interpreters.getOrInsertComputed(context, () =>
      findInterpreter(this.#workspace.view, this.project, context),
    );
  }

  async partsOf(file: string, context: RunContext): Promise<Parts | undefined> {
    const { view, shapes } = this.#workspace;
    return shapes.partsOf(file, view, await this.interpreter(context), context);
  }

  /** Starts a parent and lets it import the libraries, unless a request is under way. */
  warm(context: RunContext): void {
    this.#withParent(context, false, () => Promise.resolve(true)).catch(() => {});
  }

  async serve(
    context: RunContext,
    { method, argument, onEvent, signal = new AbortController().signal }: Order,
  ): Promise<Served> {
    const { view, projects, parents, bytecode, importers } = this.#workspace;
    bytecode.dropStale(view, projects.files);
    // A list is needed for planning, which must not wait behind a run.
    return this.#withParent(context, method === 'list', async (parent, workers) => {
      const spoiled = new AbortController();
      const request = parent.request(method, argument(workers), (event) => {
        if (spoiled.signal.aborted) return;
        if (event.type === 'imported') this.lessons.imported(event.names, importers);
        else if (event.type !== 'spoiled') onEvent(event, parent);
        else {
          this.lessons.neverPreload(event.library);
          spoiled.abort();
        }
      });
      const served = await parent.resident
        .cancellable(request, AbortSignal.any([signal, spoiled.signal]))
        .catch((error: unknown) => {
          // A parent is replaced under a run when its config changes. The next one takes over.
          if (!spoiled.signal.aborted && parents.holds(parent.resident)) throw error;
        });
      this.lessons.save();
      if (!served || served.isSpent || spoiled.signal.aborted) void parents.retire(parent.resident);
      return served && !spoiled.signal.aborted ? { parent, workers, exit: served.exit } : undefined;
    });
  }

  /** Starts over with a new parent for as long as `work` gives nothing. */
  async #withParent<T>(
    context: RunContext,
    avoidsBusy: boolean,
    work: (parent: Parent, workers: number) => Promise<T | undefined>,
  ): Promise<T> {
    const { view, projects, parents, importers } = this.#workspace;
    const { dir } = this.project.module;
    const interpreter = await this.interpreter(context);
    this.lessons.review(importers);
    const sources = projects.sourcesOf(this.project);
    const key = digestOf([dir, context.env]);
    const wanted = {
      dir,
      key: avoidsBusy && parents.isInUse(key) ? `${key} second` : key,
      setting: digestOf([
        interpreter,
        sources,
        this.lessons.era,
        configInputsOf(dir).map((input) => view.digest(input)),
      ]),
    };
    const start = (): Parent => new Parent(view, dir, sources, interpreter, context);

    for (let starts = 0; starts < MAX_STARTS; starts += 1) {
      const result = await parents.use(wanted, start, async (parent) => {
        const retire = (): undefined => void parents.retire(parent.resident);
        const workers = await parent.opened.catch((error: unknown) => {
          retire();
          throw error;
        });
        const stale = parent.staleInputs(view);
        if (stale.some((input) => input.startsWith('named:'))) this.lessons.forgetPreloads();
        if (stale.length > 0) return retire();
        const spoiledBy = await parent.preload(view, this.lessons.preloads);
        if (spoiledBy === undefined) return work(parent, workers);
        this.lessons.neverPreload(spoiledBy);
        return retire();
      });
      if (result !== undefined) return result;
    }
    throw new Error('pytest had to be started again and again');
  }
}
