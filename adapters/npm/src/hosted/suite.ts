import {
  messageOf,
  standIn,
  unverified,
  type Ending,
  type Listing,
  type Run,
  type RunContext,
  type Shape,
  type Suite,
  type Task,
} from '@affected/core';
import { shapeSchema } from '@affected/core/schemas';
import { STARTS_CHILD } from '@affected/process/recorder/launches';
import * as z from 'zod';
import { assess, missingFrom } from '../doubts.ts';
import { installedFor } from '../installed.ts';
import type { Package } from '../packages.ts';
import { BROWSER, COVERAGE, e2ePartOf, hasCoverageGate, restOf, WHOLE } from '../script/parts.ts';
import type { RunnerKind } from '../script/runners.ts';
import { isAskedFor, ScriptSuite } from '../script/suite.ts';
import type { Workspace } from '../workspace.ts';
import { StartError } from './hosts.ts';
import type { Discovery } from './protocol.ts';
import { runFiles, type OnEnded } from './run-files.ts';
import { Runner } from './runner.ts';

const LEFT_OUT = { browser: 'runs in a browser', typecheck: 'is a type test' };

/** The test files of one config, with its projects, under a runner that stays warm. */
export class HostedSuite implements Suite {
  readonly id: string;
  readonly runner: string;
  readonly modules: string[];
  /** Narrows a root suite to the tasks that no package runs itself. */
  keeps: (task: Task) => Promise<boolean> = () => Promise.resolve(true);
  readonly #workspace: Workspace;
  readonly #home: Package;
  readonly #members: Package[];
  readonly #runner: Runner;
  /** For the tasks that run whole, by kind. */
  readonly #scripts = new Map<string, ScriptSuite>();
  #discovery: Promise<Discovery | { ending: Ending }> | undefined;
  #listing: Promise<Listing> | undefined;

  constructor(workspace: Workspace, kind: RunnerKind, home: Package, members: Package[] = []) {
    this.#runner = new Runner(workspace, kind, home);
    this.id = this.#runner.id;
    this.runner = this.#runner.name;
    this.modules = [home, ...members].map(({ module }) => module.name);
    this.#workspace = workspace;
    this.#home = home;
    this.#members = members;
  }

  get known(): boolean {
    return this.#runner.isKnown;
  }

  discover(): Promise<Discovery | { ending: Ending }> {
    this.#discovery ??= this.#runner.findTests().catch((error: unknown) => ({
      ending: this.#endingFor(error),
    }));
    return this.#discovery;
  }

  list(): Promise<Listing> {
    return (this.#listing ??= this.#list());
  }

  warm(context: RunContext): void {
    this.discover()
      .then(async (found) => {
        if ('tests' in found && !found.needsScript)
          await this.#runner.use(context, (host) => host.call('warm', undefined, z.unknown()));
      })
      .catch(() => {});
  }

  shape(file: string, variant: string, context: RunContext): Promise<Shape | undefined> {
    return this.#runner.use(context, (host) =>
      host.call('shape', { file, variant }, shapeSchema.optional()),
    );
  }

  async run(tasks: readonly Task[], context: RunContext, run: Run): Promise<void> {
    const files = tasks.filter(({ file }) => file !== undefined);
    const onEnded: OnEnded = (task, { file, ending, usage, spawned, startsNode }) => {
      // A child may have missed a build, or be the service that did not answer. Both are judged as if blind.
      const blind = startsNode && ending.status === 'failed' ? STARTS_CHILD : usage.blind;
      const used = { ...usage, blind, inputs: [...usage.inputs, ...this.#runner.manifests] };
      run.ended(task, ...assess(this.#workspace, file, ending, used, spawned));
    };
    if (await runFiles(this.#workspace.hosts, this.#runner.specFor(context), files, run, onEnded))
      this.warm(context);
    for (const task of tasks.filter(({ file }) => file === undefined)) {
      await this.list();
      await this.#scripts.get(task.kind)?.run([task], context, run);
    }
  }

  async #list(): Promise<Listing> {
    const found = await this.discover();
    const { packages, view } = this.#workspace;
    if ('ending' in found) return { tasks: [this.#standIn(found.ending)], parallelism: 1 };
    const tasks: Task[] = [];
    for (const { file, definition, uses, leftOut } of found.tests) {
      const owner = packages.around(file)[0] ?? this.#home;
      // A nested worktree, a stale copy in build output, or another project's test.
      if (!view.files.has(file) || owner.workspace !== this.#home.workspace) continue;
      const task: Task = {
        kind: leftOut === 'typecheck' ? 'typecheck' : 'test',
        module: this.modules.includes(owner.module.name)
          ? owner.module.name
          : this.#home.module.name,
        file,
        definition: `${this.#runner.definition} ${definition} ${installedFor(this.#workspace, owner)}`,
        uses,
        ending: leftOut && { status: 'excluded', failures: [], note: LEFT_OUT[leftOut] },
      };
      if (await this.keeps(task)) tasks.push(task);
    }
    const isExpected = this.#runner.isScripted && !found.passWithNoTests && !found.needsScript;
    const isEmpty = isExpected && !found.tests.some(({ file }) => view.files.has(file));
    const whole = isEmpty
      ? [this.#standIn(unverified(`${this.runner} found no test files`))]
      : await this.#wholeTasks(found);
    return { tasks: [...tasks, ...whole], parallelism: found.parallelism };
  }

  /** What only a run of the whole script can do. */
  async #wholeTasks({ tests, needsScript, hasCoverageGate: isGated }: Discovery): Promise<Task[]> {
    const { manifest } = this.#home;
    const hasBrowser = tests.some(({ leftOut }) => leftOut === 'browser') && !e2ePartOf(manifest);
    const parts = [
      ...(needsScript ? [WHOLE] : restOf(manifest)),
      ...(!needsScript && (isGated || hasCoverageGate(manifest)) ? [COVERAGE] : []),
      ...(hasBrowser && isAskedFor(this.#workspace.view, this.#home, BROWSER.kind)
        ? [BROWSER]
        : []),
    ];
    const tasks: Task[] = [];
    for (const part of parts) {
      const otherwise = this.#runner.command;
      const own = this.#runner.isScripted ? part : { ...part, isWanted: () => false, otherwise };
      const suite = new ScriptSuite(this.#workspace, this.#home, own, this.#members);
      this.#scripts.set(part.kind, suite);
      tasks.push(...(await suite.list()).tasks);
    }
    return tasks;
  }

  #standIn(ending: Ending): Task {
    const modules = this.#workspace.packages.all.map(({ module }) => module);
    return standIn(
      this.#home.module.name,
      ending,
      modules.filter(({ name }) => this.modules.includes(name)),
    );
  }

  #endingFor(error: unknown): Ending {
    const { dir } = this.#home.module;
    const message = messageOf(error);
    if (!(error instanceof StartError && error.trouble.cause === 'config'))
      return unverified(message);
    const missing = missingFrom(this.#workspace, dir, message);
    if (missing) return unverified(missing, message);
    const { file, line } = error.trouble;
    return {
      status: 'failed',
      failures: [{ name: `${this.runner}'s config does not load`, message, file, line }],
    };
  }
}
