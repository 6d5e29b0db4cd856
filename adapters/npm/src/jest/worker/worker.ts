import { ChildProcess } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { getHeapStatistics } from 'node:v8';
import { relativeTo, unverified, type Ending } from '@affected/core';
import { before } from '@affected/process/recorder/access';
import { unrecorded } from '@affected/process/recorder/index';
import { ProcessUsages } from '../../processes/usage.ts';
import { Jest, type ModuleMap, type ProjectConfig, type TestResult } from '../api.ts';
import { Compiler } from '../compiler.ts';
import { endingOf, thrownEnding } from '../endings.ts';
import type { Answer, Opening, Order } from '../messages.ts';
import { ignore, Toolchain } from '../toolchain.ts';
import { Resolutions } from './resolutions.ts';
import { Sandbox } from './sandbox.ts';

/** Node.js frees a sandbox late or never, and a large heap slows every test. */
const HEAP_LIMIT = Math.min(800e6, getHeapStatistics().heap_size_limit / 2);
/** Handles that stay open only because a test left them. */
const LEFT_BEHIND = /^(Timeout|TCP|Process|FSEvent|StatWatcher|UDP)/;
const NEVER_INTERRUPTED = { isInterrupted: () => false };

/** Runs one test file at a time, as a worker of Jest's own would. */
export class Worker {
  readonly #opening: Opening;
  readonly #jest: Jest;
  readonly #toolchain: Toolchain;
  readonly #compiler: Compiler;
  readonly #resolutions: Resolutions;
  readonly #processes: ProcessUsages;
  readonly #sandboxed = new Set<string>();
  readonly #cwd = process.cwd();
  #moduleMaps: ModuleMap[] = [];
  #sandbox: Sandbox | undefined;

  static async open(opening: Opening): Promise<Worker> {
    const toolchain = new Toolchain(opening.root);
    toolchain.cacheDirs = opening.configs.map(({ cacheDirectory }) => cacheDirectory);
    toolchain.listener = toolchain.share;
    const jest = new Jest();
    const worker = new Worker(opening, jest, toolchain, await Compiler.install(jest, toolchain));
    // The first test that needs what fails here reports it.
    await worker.#preload().catch(() => {});
    return worker;
  }

  private constructor(opening: Opening, jest: Jest, toolchain: Toolchain, compiler: Compiler) {
    this.#opening = opening;
    this.#jest = jest;
    this.#toolchain = toolchain;
    this.#compiler = compiler;
    this.#processes = new ProcessUsages(opening.root);
    this.#resolutions = new Resolutions(jest, toolchain);
    this.#resolutions.onImport = (inputs) => this.#sandbox?.imports(inputs);
    this.#resolutions.onFound = (path) => this.#sandbox?.finds(path);
    compiler.onLoad = (compiled) => {
      this.#sandboxed.add(compiled.path);
      return this.#sandbox?.loads(compiled) ?? '';
    };
    before(ChildProcess.prototype, 'spawn', (_args, child) =>
      this.#sandbox?.starts(child as ChildProcess),
    );
    const runtime = jest.load('jest-runtime');
    runtime.default = new Proxy(runtime.default, {
      construct: (Runtime, args: [unknown, { global: typeof globalThis }], subclass) => {
        const made = Reflect.construct(Runtime, args, subclass) as InstanceType<typeof Runtime>;
        this.#sandbox?.enter(args[1].global, made.constructModuleWrapperStart?.().length ?? 0);
        return made;
      },
    });
  }

  async run({ project, path, env, moduleMaps }: Order): Promise<Answer> {
    const toolchain = this.#toolchain;
    const hasLayoutChanged = moduleMaps !== undefined;
    if (toolchain.isStale || !this.#compiler.refresh(hasLayoutChanged)) return { type: 'stale' };
    this.#resolutions.refresh(hasLayoutChanged);
    this.#moduleMaps = moduleMaps ?? this.#moduleMaps;
    toolchain.listener = ignore;
    Object.assign(process.env, env);
    const handlesBefore = openHandles();

    const sandbox = (this.#sandbox = new Sandbox(toolchain, path));
    const ending = await this.#runFile(project, path, env.JEST_WORKER_ID);
    toolchain.listener = ignore;
    this.#sandbox = undefined;
    toolchain.addModules((file) => this.#sandboxed.has(file));
    const recorded = sandbox.finish(project, this.#compiler, this.#processes);
    toolchain.functions.forget();
    toolchain.recording.own.clear();
    process.chdir(this.#cwd);

    await nextTurn();
    const limit = this.#opening.globalConfig.workerIdleMemoryLimit ?? HEAP_LIMIT;
    return {
      type: 'done',
      ending,
      recorded,
      isSoiled:
        openHandles() > handlesBefore || toolchain.recording.isServing() || sandbox.hasLeftChild,
      isFull: toolchain.functions.disturbed || getHeapStatistics().used_heap_size > limit,
    };
  }

  async #runFile(project: number, path: string, workerId: string | undefined): Promise<Ending> {
    const { root, globalConfig, configs, writesSnapshots } = this.#opening;
    const [config, moduleMap] = [configs[project], this.#moduleMaps[project]];
    let ending = unverified('did not run to its end');
    if (!config || !moduleMap) return ending;
    const file = relativeTo(root, path);
    const runner = new (this.#jest.load('jest-runner').default)(globalConfig, {});
    runner.on('test-file-start', () => {
      // Jest has just taken this process for its only worker.
      process.env.JEST_WORKER_ID = workerId;
      this.#toolchain.listener = this.#toolchain.share;
    });
    runner.on('test-file-success', ([, result]) => {
      const source = unrecorded(() => readFileSync(path, 'utf8'));
      ending = endingOf(result as TestResult, { file, source, root, writesSnapshots });
    });
    runner.on('test-file-failure', ([, error]) => {
      ending = thrownEnding('cannot be loaded', error, file, root);
    });
    const context = { config, resolver: this.#resolutions.resolverFor(config, moduleMap) };
    await runner.runTests([{ context, path }], NEVER_INTERRUPTED, { serial: true });
    return ending;
  }

  async #preload(): Promise<void> {
    this.#jest.load('jest-runner');
    const [config, ...others]: ProjectConfig[] = this.#opening.configs;
    if (!config || others.length > 0) return;
    await this.#jest.load('@jest/transform').createScriptTransformer(config);
    if (!this.#toolchain.isProjects(config.testEnvironment))
      createRequire(config.testEnvironment)(config.testEnvironment);
  }
}

function openHandles(): number {
  return process.getActiveResourcesInfo().filter((type) => LEFT_BEHIND.test(type)).length;
}
