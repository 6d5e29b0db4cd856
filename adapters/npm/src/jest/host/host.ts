import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { groupBy, type Input, type Shape } from '@affected/core';
import { unrecorded } from '@affected/process/recorder/index';
import type { Listed, OpenRequest, RunEvent, RunRequest } from '../../hosted/protocol.ts';
import type { RunnerHost } from '../../hosted/serve-host.ts';
import { Jest, type ScriptTransformer, type Test } from '../api.ts';
import { Compiler, type Compiled } from '../compiler.ts';
import { parseVariant } from '../messages.ts';
import { ignore, Toolchain } from '../toolchain.ts';
import { readConfigs, type Configs } from './config.ts';
import { describeTests, survey, type Survey } from './survey.ts';
import { TestRun } from './test-run.ts';
import { WorkerSlot } from './workers.ts';

const WARM_WORKERS = 4;

type Sequencer = new (options: object) => { sort(tests: Test[]): Test[] | Promise<Test[]> };

/** One warm Jest: its config, its view of the tree, and workers that outlast a run. */
export class Host implements RunnerHost {
  readonly #jest: Jest;
  readonly #configs: Configs;
  readonly #toolchain: Toolchain;
  readonly #compiler: Compiler;
  readonly #configInputs: Input[];
  readonly #slots: WorkerSlot[];
  readonly #transformers = new Map<number, Promise<ScriptTransformer>>();
  readonly #compiled = new Map<string, Compiled>();
  #survey: Promise<Survey> | undefined;
  #epoch: string | undefined;
  #run: TestRun | undefined;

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
    const source = unrecorded(() => readFileSync(path, 'utf8'));
    const method = options.supportsStaticESM ? 'transformAsync' : 'transform';
    const transformed = transformer[method](path, options, source);
    const compiled = this.#compiled.get(path);
    await transformed;
    const split = compiled && this.#compiler.split(compiled);
    return split?.shape;
  }

  async run({ files, plainOrder }: RunRequest, emit: (event: RunEvent) => void): Promise<boolean> {
    const slots = this.#slots;
    const run = new TestRun(
      { jest: this.#jest, configs: this.#configs, toolchain: this.#toolchain, slots },
      emit,
    );
    this.#run = run;
    const found = await this.#surveyed();
    const isSpent = await run.run(await this.#inOrder(found.tests, files, plainOrder), found);
    this.#run = undefined;
    for (const slot of slots) slot.tidy();
    // Once the verdict is out.
    if (!isSpent) setTimeout(() => this.#run ?? slots[0]?.start(), 30);
    return isSpent;
  }

  cancel(): void {
    this.#run?.cancel();
  }

  async #inOrder(all: Test[], files: string[], plainOrder: boolean): Promise<Test[]> {
    const { globalConfig } = this.#configs;
    const byPath = new Map(groupBy(all, ({ path }) => path).map((same) => [same[0].path, same]));
    const tests = files.flatMap((file) => byPath.get(join(this.#toolchain.root, file)) ?? []);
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
    return this.#transformers.getOrInsertComputed(project, () =>
      this.#toolchain
        .duringAsync(this.#toolchain.share, () =>
          this.#jest
            .load('@jest/transform')
            .createScriptTransformer(this.#configs.configs[project] ?? {}),
        )
        .finally(() => this.#toolchain.addModules()),
    );
  }
}
