import { join } from 'node:path';
import {
  childOf,
  digestOf,
  lineageOf,
  messageOf,
  standIn,
  unverified,
  type Ending,
  type Input,
  type Listing,
  type Memo,
  type Run,
  type RunContext,
  type Shape,
  type Suite,
  type Task,
} from '@affected/core';
import { shapeSchema } from '@affected/core/schemas';
import type { Resident } from '@affected/process';
import { STARTS_CHILD } from '@affected/process/recorder/launches';
import { installRecordsIn } from '@affected/workspace';
import * as z from 'zod';
import { assess, missingFrom } from '../doubts.ts';
import { installedFor } from '../installed.ts';
import { findNodeTests } from '../node-test/discovery.ts';
import type { Package } from '../packages.ts';
import { scriptVariablesOf, targetVariablesOf } from '../script/launch.ts';
import { isPlugAndPlay } from '../script/plug-and-play.ts';
import { BROWSER, COVERAGE, e2ePartOf, hasCoverageGate, restOf, WHOLE } from '../script/parts.ts';
import { calledIn, type RunnerCall, type RunnerKind } from '../script/runners.ts';
import { isAskedFor, ScriptSuite } from '../script/suite.ts';
import { isRunnerScript, testScriptOf } from '../test-script.ts';
import type { Workspace } from '../workspace.ts';
import { expandGlob } from './expand-glob.ts';
import { StartError, type HostSpec } from './hosts.ts';
import { discoverySchema, listedSchema, type Discovery } from './protocol.ts';
import { runFiles, type OnEnded } from './run-files.ts';

const LEFT_OUT = { browser: 'runs in a browser', typecheck: 'is a type test' };

const RUNNERS = {
  vitest: { name: 'Vitest', command: 'vitest run' },
  jest: { name: 'Jest', command: 'jest' },
  'node-test': { name: 'node:test', command: 'node --test' },
};
const NEEDS_SCRIPT: Discovery = {
  tests: [],
  hasProjects: false,
  passWithNoTests: false,
  hasCoverageGate: false,
  parallelism: 1,
  needsScript: true,
};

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
  readonly #script: RunnerCall;
  readonly #isScripted: boolean;
  /** Its script also builds. */
  readonly #builds: boolean;
  /** Where the runner's own manifest may lie. */
  readonly #manifests: Input[];
  readonly #installed: Input[];
  readonly #memo: Memo<Discovery>;
  /** For the tasks that run whole, by kind. */
  readonly #scripts = new Map<string, ScriptSuite>();
  #discovery: Promise<Discovery | { ending: Ending }> | undefined;
  #listing: Promise<Listing> | undefined;

  constructor(workspace: Workspace, kind: RunnerKind, home: Package, members: Package[] = []) {
    const { dir } = home.module;
    const script = testScriptOf(home.manifest, (glob) =>
      expandGlob(glob, dir, workspace.view.files),
    );
    this.id = `${kind} ${dir}`;
    this.runner = RUNNERS[kind].name;
    this.modules = [home, ...members].map(({ module }) => module.name);
    this.#workspace = workspace;
    this.#home = home;
    this.#members = members;
    this.#isScripted = script.kind === kind;
    const own = isRunnerScript(script) && this.#isScripted ? script : undefined;
    const { args = [], nodeArgs = [], env = {} } = own ?? {};
    const added = targetVariablesOf(home, this.#homeContext.env);
    this.#script = { kind, args, nodeArgs, env: { ...added, ...env } };
    this.#builds = own?.builds ?? false;
    this.#manifests = lineageOf(dir).map(
      (folder): Input => `file:${childOf(folder, `node_modules/${kind}/package.json`)}`,
    );
    this.#installed = [
      ...installRecordsIn(dir).map((file): Input => `file:${file}`),
      ...this.#manifests,
    ];
    this.#memo = workspace.view.memo(
      `${this.id} ${digestOf(this.#script)}`,
      this.#homeContext,
      discoverySchema,
    );
  }

  get known(): boolean {
    return this.#script.kind === 'node-test' || this.#memo.known;
  }

  discover(): Promise<Discovery | { ending: Ending }> {
    this.#discovery ??= this.#find().catch((error: unknown) => ({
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
          await this.#use(context, (host) => host.call('warm', undefined, z.unknown()));
      })
      .catch(() => {});
  }

  shape(file: string, variant: string, context: RunContext): Promise<Shape | undefined> {
    return this.#use(context, (host) =>
      host.call('shape', { file, variant }, shapeSchema.optional()),
    );
  }

  async run(tasks: readonly Task[], context: RunContext, run: Run): Promise<void> {
    const files = tasks.filter(({ file }) => file !== undefined);
    const onEnded: OnEnded = (task, { file, ending, usage, spawned, startsNode }) => {
      // No error tells us of a build that a child missed. A blind failure waits for all in its reach.
      const blind =
        usage.blind ?? (startsNode && ending.status === 'failed' ? STARTS_CHILD : undefined);
      const used = { ...usage, blind, inputs: [...usage.inputs, ...this.#manifests] };
      run.ended(task, ...assess(this.#workspace, file, ending, used, spawned));
    };
    if (await runFiles(this.#workspace.hosts, this.#specFor(context), files, run, onEnded))
      this.warm(context);
    for (const task of tasks.filter(({ file }) => file === undefined)) {
      await this.list();
      await this.#scripts.get(task.kind)?.run([task], context, run);
    }
  }

  async #find(): Promise<Discovery> {
    const { view } = this.#workspace;
    const { dir } = this.#home.module;
    const context = this.#homeContext;
    if (isPlugAndPlay(view, dir)) return NEEDS_SCRIPT;
    if (this.#script.kind === 'node-test') {
      const found = findNodeTests(view.files, dir, this.#script, context);
      // They may be among the files that git ignores.
      return found.tests.length > 0 ? found : NEEDS_SCRIPT;
    }
    const found = await this.#memo
      .get(
        async () => {
          const { value, inputs } = await this.#use(context, (host) =>
            host.call('list', undefined, listedSchema),
          );
          return { value, inputs: [...inputs, ...this.#installed] };
        },
        // Jest's crawl of the tree is not recorded.
        this.#script.kind === 'jest' ? context.epoch : '',
      )
      .catch((error: unknown) => {
        if (error instanceof StartError && error.trouble.cause === 'unsupported')
          return NEEDS_SCRIPT;
        throw error;
      });
    // As in `tsc && jest dist`, whose test files are output.
    const isBuilt = this.#builds && !found.tests.some(({ file }) => view.files.has(file));
    return isBuilt && !found.passWithNoTests ? NEEDS_SCRIPT : found;
  }

  async #list(): Promise<Listing> {
    const found = await this.discover();
    const { packages, view } = this.#workspace;
    if ('ending' in found) return { tasks: [this.#standIn(found.ending)], parallelism: 1 };
    const script = digestOf(this.#script);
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
        definition: `${script} ${definition} ${installedFor(this.#workspace, owner)}`,
        uses,
        ending: leftOut && { status: 'excluded', failures: [], note: LEFT_OUT[leftOut] },
      };
      if (await this.keeps(task)) tasks.push(task);
    }
    const isExpected = this.#isScripted && !found.passWithNoTests && !found.needsScript;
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
      const otherwise = RUNNERS[this.#script.kind].command;
      const own = this.#isScripted ? part : { ...part, isWanted: () => false, otherwise };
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

  get #homeContext(): RunContext {
    return this.#workspace.view.contextOf(this.#home.module);
  }

  #use<T>(context: RunContext, work: (host: Resident) => Promise<T>): Promise<T> {
    return this.#workspace.hosts.useFresh(this.#specFor(context), work);
  }

  #specFor(context: RunContext): HostSpec {
    const { view, packages } = this.#workspace;
    const { module, manifest, project } = this.#home;
    const cwd = project?.test?.cwd ?? module.dir;
    const { args, nodeArgs, env } = calledIn(join(context.root, cwd), this.#script);
    const variables = { ...context.env, ...scriptVariablesOf(manifest, 'test'), ...env };
    return {
      name: this.runner,
      script: `${this.#script.kind}-host.js`,
      dir: module.dir,
      cwd,
      args,
      nodeArgs,
      context: { ...context, env: variables },
      setting: digestOf([packages.digest, this.#installed.map((input) => view.digest(input))]),
    };
  }
}
