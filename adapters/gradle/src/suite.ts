import {
  perObject,
  taskKey,
  type Listing,
  type Run,
  type RunContext,
  type Suite,
  type Task,
  type WorkspaceView,
} from '@affected/core';
import type { Build } from './build.ts';
import type { Layout } from './layout.ts';
import type { Model } from './protocol.ts';
import type { Sources } from './sources.ts';
import { TestRun } from './test-run.ts';
import type { Unit } from './units.ts';

/** The tests of one build, and the source sets that they would not compile. */
export class GradleSuite implements Suite {
  readonly id: string;
  readonly runner = 'Gradle';
  readonly known = true;
  readonly modules: string[];
  readonly #build: Build;
  readonly #view: WorkspaceView;
  readonly #sources: Sources;
  readonly #model: Model;
  readonly #units: readonly Unit[];

  constructor(
    build: Build,
    { model, modules }: Layout,
    units: readonly Unit[],
    view: WorkspaceView,
    sources: Sources,
  ) {
    this.id = `gradle ${build.dir}`;
    this.modules = modules.projects.map((project) => modules.of(project).name);
    this.#build = build;
    this.#view = view;
    this.#sources = sources;
    this.#model = model;
    this.#units = units;
  }

  /** What each test file mentions. That orders the tests, and links those that use each other. */
  get imports(): Map<string, readonly string[]> {
    const files = this.#units.filter(({ parts }) => parts[0]?.test);
    return new Map(files.map((unit) => [unit.task.file ?? '', mentionsOf(unit)]));
  }

  list(): Promise<Listing> {
    const tasks = this.#units.map(({ task }) => task);
    // Gradle uses every core as it sees fit.
    return Promise.resolve({
      tasks,
      parallelism: this.#view.contextOf(this.#build.rootModule).concurrency,
    });
  }

  /** Starts the client and the daemon. */
  warm({ env }: RunContext): void {
    if (!this.#build.isCentral) return;
    const invocation = { view: this.#view, env, script: 'run.gradle', tasks: [':help'] } as const;
    this.#build.gradle.invoke(invocation).catch(() => {});
  }

  run(tasks: readonly Task[], context: RunContext, run: Run): Promise<void> {
    const byKey = new Map(this.#units.map((unit) => [taskKey(unit.task), unit]));
    const units = tasks.flatMap((task) => byKey.get(taskKey(task)) ?? []);
    const setting = {
      build: this.#build,
      model: this.#model,
      view: this.#view,
      sources: this.#sources,
      context,
      all: this.#units.flatMap(({ parts }) => parts),
    };
    return new TestRun(setting, units, run).run();
  }
}

const mentionsOf = perObject(({ task, parts }: Unit): string[] =>
  parts
    .flatMap(({ test }) => (test ? [...test.needs, ...test.mentions] : []))
    .filter((other) => other !== task.file),
);
