import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { groupBy, relativeTo, type Ending, type Input, type Shape } from '@affected/core';
import type { Listed, OpenRequest, RunEvent, RunRequest } from '../../hosted/protocol.ts';
import type { RunnerHost } from '../../hosted/serve-host.ts';
import { NO_RECORD, UsageBuilder, type Recorded } from '../../hosted/usage.ts';
import { Jest, type Hooks, type ScriptTransformer, type Test } from '../api.ts';
import { Compiler, type Compiled } from '../compiler.ts';
import { thrownEnding } from '../endings.ts';
import { parseVariant, type Outcome } from '../messages.ts';
import { ignore, Toolchain } from '../toolchain.ts';
import { readConfigs, type Configs } from './config.ts';
import { hasGlobalHooks, runGlobalHook } from './global-hooks.ts';
import { crashOutcome, worstOf } from './outcomes.ts';
import { describeTests, survey, type Survey } from './survey.ts';
import { Crash, WorkerSlot } from './workers.ts';

/** Within the time that the daemon gives a cancelled run, with some left for a global teardown. */
const CANCEL_MS = 1200;
const WARM_WORKERS = 4;

type Sequencer = new (options: object) => { sort(tests: Test[]): Test[] | Promise<Test[]> };
type Emit = (event: RunEvent) => void;

/** One warm Jest: its config, its view of the tree, and workers that outlast a run. */
export class Host implements RunnerHost {
  readonly #jest: Jest;
  readonly #configs: Configs;
  readonly #toolchain: Toolchain;
  readonly #compiler: Compiler;
  readonly #configInputs: Input[];
  readonly #slots: WorkerSlot[];
  readonly #busy = new Set<WorkerSlot>();
  readonly #transformers = new Map<number, Promise<ScriptTransformer>>();
  readonly #compiled = new Map<string, Compiled>();
  #survey: Promise<Survey> | undefined;
  #epoch: string | undefined;
  #run: { isCancelled: boolean; isSpent: boolean } | undefined;

  static async open(request: OpenRequest): Promise<Host> {
    const toolchain = new Toolchain(request.root);
    const jest = new Jest();
    const configs = await readConfigs(jest, request, toolchain);
    toolchain.listener = ignore;
    toolchain.cacheDirs = configs.configs.map(({ cacheDirectory }) => cacheDirectory);
    toolchain.addModules();
    return new Host(request, jest, configs, toolchain, await Compiler.install(jest, toolchain));
  }

  private constructor(
    { root, nodeArgs }: OpenRequest,
    jest: Jest,
    configs: Configs,
    toolchain: Toolchain,
    compiler: Compiler,
  ) {
    this.#jest = jest;
    this.#configs = configs;
    this.#toolchain = toolchain;
    this.#compiler = compiler;
    this.#configInputs = [...toolchain.shared];
    this.#slots = Array.from(
      { length: configs.parallelism },
      (_, index) => new WorkerSlot(index + 1, { ...configs, root }, nodeArgs),
    );
    compiler.onLoad = (compiled) => (this.#compiled.set(compiled.path, compiled), '');
  }

  refresh(epoch: string): boolean {
    const hasLayoutChanged = this.#epoch !== epoch;
    this.#epoch = epoch;
    if (hasLayoutChanged) this.#survey = undefined;
    return !this.#toolchain.isStale && this.#compiler.refresh(hasLayoutChanged);
  }

  async list(): Promise<Listed> {
    const [toolchain, inputs] = [this.#toolchain, this.#configInputs];
    const value = describeTests(
      this.#jest,
      this.#configs,
      await this.#surveyed(),
      toolchain,
      inputs,
    );
    return { value, inputs: [...toolchain.shared] };
  }

  async warm(): Promise<void> {
    for (const slot of this.#slots.slice(0, WARM_WORKERS)) slot.start();
    await this.#surveyed();
  }

  async shape(file: string, variant: string): Promise<Shape | undefined> {
    const { project, options } = parseVariant(variant);
    const path = join(this.#toolchain.root, file);
    const transformer = await this.#transformerOf(project);
    const source = this.#toolchain.recording.unrecorded(() => readFileSync(path, 'utf8'));
    const method = options.supportsStaticESM ? 'transformAsync' : 'transform';
    const transformed = transformer[method](path, options, source);
    const compiled = this.#compiled.get(path);
    await transformed;
    const split = compiled && this.#compiler.split(compiled);
    return split?.shape;
  }

  async run({ files, plainOrder }: RunRequest, emit: Emit): Promise<boolean> {
    const { root } = this.#toolchain;
    const { globalConfig } = this.#configs;
    const run = (this.#run = { isCancelled: false, isSpent: false });
    const queue = groupBy(await this.#testsFor(files, plainOrder), ({ path }) => path);
    const projects = [...new Set(queue.flat().map(({ context }) => context.config))];
    // What a global set-up has loaded or started lasts as long as this process.
    const hasHooks = hasGlobalHooks([globalConfig, ...projects]);
    const hook = (name: keyof Hooks): Promise<{ error: unknown } | void> =>
      runGlobalHook(
        name,
        this.#jest,
        globalConfig,
        hasHooks ? projects : [],
        this.#toolchain,
      ).catch((error: unknown) => ({ error }));

    const paths = queue.map(([{ path }]) => path);
    const outcomes = new Map<string, Outcome[]>();
    let failure = hasHooks ? await hook('globalSetup') : undefined;
    if (!failure) {
      await Promise.all(this.#slots.map((slot) => this.#work(slot, queue, outcomes, emit)));
      failure = hasHooks ? await hook('globalTeardown') : undefined;
    }
    // The teardown's inputs, and its failure, belong to tests that were reported already.
    for (const path of hasHooks ? paths : []) {
      const file = relativeTo(root, path);
      const own = failure ? [thrownEnding('global set-up', failure.error, file, root)] : [];
      const known = outcomes.get(path);
      if (known ?? (failure && !run.isCancelled)) await this.#report(path, known ?? [], own, emit);
    }
    this.#run = undefined;
    for (const slot of this.#slots) slot.tidy();
    // Once the verdict is out.
    if (!hasHooks) setTimeout(() => this.#run ?? this.#slots[0]?.start(), 30);
    return hasHooks || run.isSpent;
  }

  cancel(): void {
    const run = this.#run;
    if (!run) return;
    run.isCancelled = true;
    setTimeout(() => {
      if (this.#run !== run) return;
      // Only the end of this process's group ends what a killed worker had started.
      run.isSpent = this.#busy.size > 0;
      for (const slot of this.#busy) slot.stop();
    }, CANCEL_MS);
  }

  async #work(
    slot: WorkerSlot,
    queue: [Test, ...Test[]][],
    outcomes: Map<string, Outcome[]>,
    emit: Emit,
  ): Promise<void> {
    const { root } = this.#toolchain;
    const { moduleMaps } = await this.#surveyed();
    for (let tests; !this.#run?.isCancelled && (tests = queue.shift());) {
      const [{ path }] = tests;
      emit({ type: 'started', file: relativeTo(root, path) });
      this.#busy.add(slot);
      const own: Outcome[] = [];
      for (const { context } of tests) {
        const project = this.#configs.configs.indexOf(context.config);
        const outcome = await slot.run(project, path, moduleMaps).catch((error: unknown) => {
          if (error instanceof Crash) return crashOutcome(error, path, root);
          throw error;
        });
        if (this.#run?.isSpent) return;
        own.push(outcome);
      }
      this.#busy.delete(slot);
      outcomes.set(path, own);
      await this.#report(path, own, [], emit);
    }
  }

  async #report(path: string, outcomes: Outcome[], more: Ending[], emit: Emit): Promise<void> {
    const ending = worstOf([...outcomes.map((outcome) => outcome.ending), ...more]);
    const recorded = await this.#joined(outcomes.map((outcome) => outcome.recorded));
    emit({ type: 'ended', file: relativeTo(this.#toolchain.root, path), ending, ...recorded });
  }

  async #joined(runs: Recorded[]): Promise<Recorded> {
    const usage = new UsageBuilder(this.#toolchain.root);
    for (const recorded of runs) usage.merge(recorded);
    usage.inherit(this.#toolchain);
    usage.add((await this.#surveyed()).mockFolders);
    if (runs.length === 0) usage.blind ??= NO_RECORD;
    return usage.finish();
  }

  async #testsFor(files: string[], plainOrder: boolean): Promise<Test[]> {
    const { globalConfig } = this.#configs;
    const all = (await this.#surveyed()).tests;
    const paths = files.map((file) => join(this.#toolchain.root, file));
    const tests = paths.flatMap((path) => all.filter((test) => test.path === path));
    if (!plainOrder) return tests;
    const util = this.#jest.load('jest-util');
    const Sequencer = await util.requireOrImportModule<Sequencer>(globalConfig.testSequencer);
    const contexts = [...new Set(tests.map(({ context }) => context))];
    return new Sequencer({ contexts, globalConfig }).sort(tests);
  }

  #surveyed(): Promise<Survey> {
    return (this.#survey ??= survey(this.#jest, this.#configs, this.#toolchain));
  }

  #transformerOf(project: number): Promise<ScriptTransformer> {
    const transformer =
      this.#transformers.get(project) ??
      this.#toolchain
        .duringAsync(this.#toolchain.share, () =>
          this.#jest
            .load('@jest/transform')
            .createScriptTransformer(this.#configs.configs[project] ?? {}),
        )
        .finally(() => this.#toolchain.addModules());
    this.#transformers.set(project, transformer);
    return transformer;
  }
}
