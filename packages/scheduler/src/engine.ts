import { Remote, withoutCacheSettings, type Store } from '@affected/cache';
import { resultsSchema } from '@affected/core/schemas';
import { digestOf, type TaskResult, type Tools, type Verdict } from '@affected/core';
import pLimit from 'p-limit';
import { Check } from './check.ts';
import { Evidence } from './evidence.ts';
import { Rewriters } from './formatting.ts';
import { lastingFor, type Lasting } from './lasting.ts';
import { Planner, type Plan, type Ran } from './plan.ts';
import { Project } from './project.ts';
import { touchedInTree } from './recording.ts';
import type { Caller, Request } from './request.ts';
import { verdictOf } from './results.ts';
import { Scheduler } from './scheduler.ts';
import { Selector } from './selector.ts';
import { Sharing } from './sharing.ts';
import { State } from './state.ts';

const FEW_SUITES = 3;
const TIDY_EVERY_MS = 10 * 60 * 1000;

/** Everything that answers for one worktree. The daemon keeps one; without it, each command makes one. */
export class Engine {
  readonly root: string;
  readonly state: State;
  readonly formatters: Rewriters;
  readonly fixers: Rewriters;
  readonly #tools: Tools;
  readonly #lasting: Lasting;
  readonly #scheduler: Scheduler;
  readonly #oneAtATime = pLimit(1);
  readonly #checks = new Set<Check>();
  readonly #tidying = setInterval(() => this.busy || this.state.tidy(), TIDY_EVERY_MS).unref();
  #current: { key: string; project: Project; evidence: Evidence } | undefined;

  constructor(root: string, stateDir: string, tools: Tools) {
    this.root = root;
    this.state = new State(root, stateDir);
    this.formatters = new Rewriters(tools.formatters);
    this.fixers = new Rewriters(tools.fixers);
    this.#tools = tools;
    this.#lasting = lastingFor(this.state, tools.adapters);
    this.#scheduler = new Scheduler(this.state);
  }

  get busy(): boolean {
    return this.#checks.size > 0 || this.#scheduler.busy;
  }

  get store(): Store {
    return this.state.store;
  }

  check(request: Request): Check {
    const sharing = this.#sharingFor(request);
    const check = new Check(
      {
        plan: (ran) => this.#plan(request, ran, sharing),
        isCurrent: (plan) => plan.project.generation === this.state.disk.generation,
        wasEditedSince: (plan) =>
          touchedInTree(this.state, plan, plan.mark).some(
            (path) => !this.state.outputs.explains(path),
          ),
        outputs: this.state.outputs,
        sharing,
        confirms: request.confirm === true,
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

  /** The plan itself, with the graph and the evidence that it rests on. */
  planInFull(request: Request): Promise<Plan> {
    return this.#plan(request, new Map(), this.#sharingFor(request));
  }

  async plan(request: Request): Promise<Verdict> {
    const sharing = this.#sharingFor(request);
    const plan = await this.#plan(request, new Map(), sharing);
    return verdictOf(
      plan,
      plan.steps.map(({ result }) => result),
      sharing,
    );
  }

  project(caller: Caller): Promise<Project> {
    return this.#oneAtATime(async () => (await this.#survey(caller)).project);
  }

  /** Starts the runner of each suite that any edit is likely to need: one of few, or one that spans modules. */
  async warm(caller: Caller): Promise<void> {
    const project = await this.project(caller);
    const suites = project.suites.filter((suite) => suite.warm !== undefined);
    for (const suite of suites) {
      if (suites.length <= FEW_SUITES || suite.modules.length > 1) suite.warm?.(project.context);
    }
  }

  async close(): Promise<void> {
    for (const check of this.#checks) check.cancel();
    await this.#scheduler.close();
    await Promise.all(
      [...this.#tools.adapters, ...this.#tools.formatters, ...this.#tools.fixers].map((tool) =>
        tool.close(),
      ),
    );
    clearInterval(this.#tidying);
    this.state.disk.helper?.close();
    this.state.tidy();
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

  #sharingFor({ env }: Caller): Sharing | undefined {
    const remote = Remote.of(env);
    return remote && new Sharing(remote, this.state.snapshots);
  }

  #plan(
    request: Request,
    ran: ReadonlyMap<string, Ran>,
    sharing: Sharing | undefined,
  ): Promise<Plan> {
    return this.#oneAtATime(async () => {
      let survey = await this.#survey(request);
      this.#scheduler.giveWayToChanges();
      let selection = await request.selection();
      if (await survey.project.learn(selection)) {
        this.#current = undefined;
        survey = await this.#survey(request);
        selection = await request.selection();
      }
      const { project, evidence, mark } = survey;
      const question = { state: this.state, project, evidence, request, selection, ran, sharing };
      return new Planner(question, await Selector.for(question)).plan(mark);
    });
  }

  async #survey({
    env,
    node,
    kinds,
  }: Caller): Promise<Pick<Plan, 'project' | 'evidence' | 'mark'>> {
    const caller = { env: withoutCacheSettings(env), node, kinds };
    await this.state.sweep(caller.env);
    const mark = this.state.disk.mark();
    const key = digestOf([this.state.tree.generation, caller]);
    if (this.#current?.key !== key || this.#current.project.troubled) {
      const project = await Project.describe(this.#lasting, caller);
      this.#current = {
        key,
        project,
        evidence: new Evidence(this.state, this.#lasting.memos, project),
      };
    }
    return { ...this.#current, mark };
  }
}
