import { lstatSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Store } from '@affected/cache';
import { resultsSchema } from '@affected/core/schemas';
import {
  digestOf,
  type Adapter,
  type Formatter,
  type TaskResult,
  type Verdict,
} from '@affected/core';
import { replaceIfUnchanged } from '@affected/workspace';
import pLimit from 'p-limit';
import { Check, verdictOf } from './check.ts';
import { Evidence } from './evidence.ts';
import { Memos } from './memos.ts';
import { Planner, type Plan, type Ran } from './plan.ts';
import { Project } from './project.ts';
import { touchedInTree } from './recording.ts';
import type { Caller, Request } from './request.ts';
import { Scheduler } from './scheduler.ts';
import { State } from './state.ts';

export interface Tools {
  adapters: readonly Adapter[];
  formatters: readonly Formatter[];
}

/** Everything that answers for one worktree. The daemon keeps one; without it, each command makes one. */
export class Engine {
  readonly root: string;
  readonly state: State;
  readonly #tools: Tools;
  readonly #memos: Memos;
  readonly #scheduler: Scheduler;
  readonly #oneAtATime = pLimit(1);
  readonly #checks = new Set<Check>();
  #current: { key: string; project: Project; evidence: Evidence } | undefined;

  constructor(root: string, stateDir: string, tools: Tools) {
    this.root = root;
    this.state = new State(root, stateDir);
    this.#tools = tools;
    this.#memos = new Memos(this.state);
    this.#scheduler = new Scheduler(this.state);
  }

  get busy(): boolean {
    return this.#checks.size > 0 || this.#scheduler.busy;
  }

  get store(): Store {
    return this.state.store;
  }

  check(request: Request): Check {
    const check = new Check(
      {
        plan: (ran) => this.#plan(request, ran),
        isCurrent: (plan) => plan.project.generation === this.state.disk.generation,
        wasEditedSince: (plan) =>
          touchedInTree(this.state, plan, plan.mark).some(
            (path) => !this.state.outputs.explains(path),
          ),
        outputs: this.state.outputs,
      },
      this.#scheduler,
    );
    this.#checks.add(check);
    void check
      .until(() => check.verdict().status === 'failed', Infinity)
      .then(() => check.finished || this.#log(check));
    void check.done.then(() => {
      this.#checks.delete(check);
      this.#log(check);
    });
    return check;
  }

  async plan(request: Request): Promise<Verdict> {
    const plan = await this.#plan(request, new Map());
    return verdictOf(
      plan,
      plan.steps.map(({ result }) => result),
    );
  }

  project(caller: Caller): Promise<Project> {
    return this.#oneAtATime(async () => (await this.#survey(caller)).project);
  }

  /** Starts the runner of a suite that spans the workspace, since any edit will need it. */
  async warm(caller: Caller): Promise<void> {
    const project = await this.project(caller);
    for (const suite of project.suites) {
      if (project.suites.length === 1 || suite.modules.length > 1) suite.warm?.(project.context);
    }
  }

  /** Gives a file the project's layout, unless the signal has fired by then. Says whether the bytes changed. */
  async format(file: string, caller: Caller, signal?: AbortSignal): Promise<boolean> {
    const absolute = join(this.root, file);
    const { view, context } = await this.project(caller);
    const formatter = this.#tools.formatters.find((candidate) => candidate.nameFor(file, view));
    if (!formatter || !view.files.has(file)) return false;
    // A link's target has its own name, under which it may be excluded.
    if (!lstatSync(absolute, { throwIfNoEntry: false })?.isFile()) return false;
    const before = readFileSync(absolute);
    const text = before.toString();
    // Bytes that are not UTF-8 would not survive the round trip.
    if (!Buffer.from(text).equals(before)) return false;
    const formatted = await formatter.format(file, text, context, view);
    return (
      formatted !== text && !signal?.aborted && replaceIfUnchanged(absolute, before, formatted)
    );
  }

  formatterNames({ view }: Project): string[] {
    const files = [...view.files];
    return this.#tools.formatters.flatMap((formatter) => {
      const file = files.find((candidate) => formatter.nameFor(candidate, view));
      return (file && formatter.nameFor(file, view)) ?? [];
    });
  }

  async close(): Promise<void> {
    for (const check of this.#checks) check.cancel();
    await this.#scheduler.close();
    await Promise.all(
      [...this.#tools.adapters, ...this.#tools.formatters].map((tool) => tool.close()),
    );
    this.state.saveHashes();
  }

  /** Keeps what went wrong in the latest check, for `affected log`. */
  #log(check: Check): void {
    const { tasks } = check.verdict();
    const troubled = tasks.filter(
      (task) => task.status === 'failed' || task.status === 'unverified',
    );
    if (check.cancelled) return;
    if (troubled.length > 0) this.store.write('logs', this.root, troubled);
    else this.store.remove('logs', this.root);
  }

  lastTrouble(): TaskResult[] {
    return this.store.read('logs', this.root, resultsSchema) ?? [];
  }

  #plan(request: Request, ran: ReadonlyMap<string, Ran>): Promise<Plan> {
    return this.#oneAtATime(async () => {
      const { project, evidence, mark } = await this.#survey(request);
      this.#scheduler.giveWayToChanges();
      return new Planner(
        this.state,
        project,
        evidence,
        request,
        await request.selection(),
        ran,
      ).plan(mark);
    });
  }

  async #survey(caller: Caller): Promise<Pick<Plan, 'project' | 'evidence' | 'mark'>> {
    await this.state.sweep(caller.env);
    const mark = this.state.disk.mark();
    const key = digestOf([this.state.tree.generation, caller.env, caller.node]);
    if (this.#current?.key !== key || this.#current.project.troubled) {
      const project = await Project.describe(this.state, this.#memos, this.#tools.adapters, caller);
      this.#current = { key, project, evidence: new Evidence(this.state, this.#memos, project) };
    }
    return { ...this.#current, mark };
  }
}
