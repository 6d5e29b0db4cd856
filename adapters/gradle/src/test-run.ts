import {
  groupBy,
  unverified,
  type Ending,
  type Input,
  type Run,
  type RunContext,
  type WorkspaceView,
} from '@affected/core';
import { compileErrorsIn, type BuildFailure } from './build-errors.ts';
import { inputsOfPasses } from './build-inputs.ts';
import type { Build } from './build.ts';
import type { Invocation } from './gradle.ts';
import { Pace } from './pace.ts';
import { Progress } from './progress.ts';
import type { BuildEvent, Model, TaskEvent, TestEvent } from './protocol.ts';
import { Recording, type Recorded } from './recording.ts';
import type { Sources } from './sources.ts';
import { TargetRun } from './target-run.ts';
import { nearestFirst } from './task-graph.ts';
import type { Toolkit } from './toolkit.ts';
import type { Part, Unit } from './units.ts';

/** A JVM that always dies would otherwise be started once for every file. */
const MAX_CRASHES = 3;
const CRASH = /'Gradle Test Executor \d+' finished with .*(?<!137|143)$|Test process encountered/m;
/** A compiler's errors come line by line, beside the news that its task failed. */
const OUTPUT_LULL_MS = 100;

export interface Setting {
  build: Build;
  model: Model;
  view: WorkspaceView;
  sources: Sources;
  context: RunContext;
  /** Every part of the build, asked for or not. */
  all: readonly Part[];
}

/** Runs some tasks in one invocation, and in another for those that a dying test JVM took along. */
export class TestRun {
  readonly #setting: Setting;
  readonly #run: Run;
  readonly #progress: Progress;
  readonly #pace: Pace;
  readonly #recording: Recording;
  #targets = new Map<string, TargetRun>();
  #failedTasks: TaskEvent[] = [];
  #output = '';
  #lull: NodeJS.Timeout | undefined;
  #crashes = 0;

  constructor(setting: Setting, units: readonly Unit[], run: Run) {
    this.#setting = setting;
    this.#run = run;
    const { build, model, view, context } = setting;
    this.#pace = new Pace(build.dir, view);
    this.#recording = new Recording(model, view, context.env);
    this.#progress = new Progress(units, inputsOfPasses(model, build.dir, view, context.env), run);
  }

  async run(): Promise<void> {
    const { build, view } = this.#setting;
    while (this.#progress.unsettled.length > 0) {
      const result = await build.gradle
        .complete(() => this.#prepare())
        .finally(() => clearTimeout(this.#lull));
      build.notePlacesRead([...this.#recording.places], view);
      if (!result) return;
      if (result.causes.length === 0 || compileErrorsIn(result.output, view.root).length > 0)
        build.noteWorking(view);
      for (const target of this.#targets.values()) {
        const ending = this.#blockOf(target, result) ?? this.#endingWithoutWord(target, result);
        for (const part of target.parts) this.#progress.settle(part, ending, sourcesOf(target));
      }
    }
  }

  #prepare(): Invocation {
    const { view, sources, context, all } = this.#setting;
    this.#progress.pauseAll();
    const pathOf = ({ target }: Part): string => target.path;
    const siblings = new Map(groupBy(all, pathOf).map((parts) => [pathOf(parts[0]), parts]));
    const runs = groupBy(this.#progress.unsettled, pathOf).map(
      (parts) => new TargetRun(parts, siblings.get(pathOf(parts[0])) ?? parts, sources),
    );
    this.#targets = new Map(runs.map((one) => [one.target.path, one]));
    this.#failedTasks = [];
    this.#output = '';
    return {
      view,
      env: context.env,
      script: 'run.gradle',
      tasks: nearestFirst(runs.map(({ target }) => target)),
      request: (...place) =>
        Object.fromEntries(runs.map((one) => [one.target.path, this.#requestOf(one, ...place)])),
      signal: this.#run.signal,
      onEvent: (event) => this.#hear(event),
    };
  }

  #requestOf(one: TargetRun, scratch: string, toolkit: Toolkit): object {
    const { plainOrder } = this.#run;
    const { log, jvmArgs } = this.#recording.start(one.target, scratch, toolkit);
    const plain = { ...one.request(plainOrder), log, jvmArgs };
    if (plainOrder) return plain;
    const quick = [...jvmArgs, ...this.#pace.jvmArgsOf(one.target.path)];
    return { ...plain, jvmArgs: quick, archives: toolkit.folder };
  }

  #hear(event: BuildEvent): void {
    if (event.type === 'test') return this.#hearOfTest(event);
    if (event.type === 'task') this.#hearOfTask(event);
    if (event.type === 'output') this.#output += event.text;
    if (this.#failedTasks.length === 0) return;
    clearTimeout(this.#lull);
    this.#lull = setTimeout(() => this.#tellOfCompileErrors(), OUTPUT_LULL_MS);
  }

  #hearOfTest(event: TestEvent): void {
    const target = this.#targets.get(event.task);
    const part = target?.hear(event);
    if (!target || !part || event.level !== 'class') return;
    if (event.outcome === 'started') return this.#progress.started(part);
    this.#progress.paused(part);
    const failure = target.failureOf(part);
    if (failure?.status === 'failed')
      this.#progress.failing(part, failure, this.#recordedBy(target));
  }

  #hearOfTask(event: TaskEvent): void {
    const target = this.#targets.get(event.task);
    this.#progress.noteActivity();
    if (event.outcome !== 'failed') {
      if (!target) return;
      this.#targets.delete(event.task);
      const recorded = this.#recordedBy(target);
      for (const part of target.parts)
        this.#progress.settle(part, target.endingOf(part, event), recorded);
      if (target.isWhole) this.#pace.note(event.task, this.#progress.durationOf(target.parts));
      return;
    }
    const crash = event.causes.findLast((cause) => CRASH.test(cause));
    if (!crash || !target?.latest || this.#crashes++ >= MAX_CRASHES)
      return void this.#failedTasks.push(event);
    this.#targets.delete(event.task);
    const message = `The test JVM ended while this file ran: ${/exit value \d+/.exec(crash)?.[0] ?? crash}`;
    const failures = [{ name: '', message, file: target.latest.test?.file }];
    const ending: Ending = { status: 'failed', failures, output: event.causes.join('\n') };
    this.#progress.settle(target.latest, ending, this.#recordedBy(target));
  }

  #recordedBy({ target, latest }: TargetRun): Recorded {
    return this.#recording.of(target, latest !== undefined);
  }

  /** Other projects' tests may go on for long. */
  #tellOfCompileErrors(): void {
    const failure = { output: this.#output, causes: [] };
    if (this.#run.signal.aborted) return;
    for (const target of this.#targets.values()) {
      const ending = this.#blockOf(target, failure);
      if (ending?.failures[0]?.line === undefined) continue;
      for (const part of target.parts) this.#progress.failing(part, ending, sourcesOf(target));
    }
  }

  /** How the failed tasks that a target needs end it, if there are any. */
  #blockOf({ target }: TargetRun, { output }: BuildFailure): Ending | undefined {
    const { build, view } = this.#setting;
    const blocking = this.#failedTasks.filter(({ task }) => target.closure.has(task));
    if (blocking.length === 0) return undefined;
    const causes = blocking.flatMap((event) => event.causes);
    return build.endingOf({ output, causes, sourceRoots: target.roots }, view);
  }

  #endingWithoutWord({ target }: TargetRun, failure: BuildFailure): Ending {
    const { build, view } = this.#setting;
    if (failure.causes.length === 0) return unverified(`Gradle did not run ${target.path}`);
    return build.endingOf(failure, view);
  }
}

/** What can keep a target from running: any file that is compiled with its tests, and any variable. */
function sourcesOf({ target }: TargetRun): Recorded {
  const roots = 'testRoots' in target ? target.testRoots : [];
  return { inputs: ['env:*', ...roots.map((root): Input => `glob:${root}`)], outputs: [] };
}
