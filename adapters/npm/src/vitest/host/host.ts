import { join } from 'node:path';
import { pathInputs, relativeTo, type Input, type Shape } from '@affected/core';
import type { Disk } from '@affected/workspace/disk';
import type {
  TestModule,
  TestProject,
  TestSequencerConstructor,
  TestSpecification,
} from 'vitest/node';
import { unrecordedDisk } from '../../hosted/watch.ts';
import { ProcessUsages } from '../../processes/usage.ts';
import { bridge, type WorkerReport } from '../bridge.ts';
import type { Listed, OpenRequest, RunEvent, RunRequest } from '../../hosted/protocol.ts';
import { Compiler } from './compiler.ts';
import { configFilesOf, describeTests, globalSetupsOf, isRunnable } from './discovery.ts';
import type { TestError } from '../../hosted/errors.ts';
import { isIsolated, openVitest, type Opened } from './open.ts';
import { SettingsFinder } from '../../hosted/settings.ts';
import { SpareWorkers } from './spares.ts';
import { TestRun } from './test-run.ts';
import { Toolchain } from './toolchain.ts';
import type { Recorded } from '../../hosted/usage.ts';
import { usageOf, type Source } from './usage.ts';

interface SuiteMeta {
  coverage: WorkerReport;
  projectName?: string;
  environment?: string;
  transformMode?: string;
}

interface Search {
  found: TestSpecification[];
  inputs: Set<Input>;
}

/** The scheduler has put the files in order already. */
class AsGiven {
  shard = (files: TestSpecification[]): TestSpecification[] => files;
  sort = this.shard;
}

/** One warm Vitest. It trusts no watcher: each request starts with a sweep of what it has read. */
export class Host {
  readonly #root: string;
  readonly #opened: Opened;
  readonly #toolchain: Toolchain;
  readonly #sources: Disk;
  readonly #processes: ProcessUsages;
  readonly #compilers = new Map<string, Compiler>();
  readonly #configInputs = new Map<TestProject, Input[]>();
  readonly #spares: SpareWorkers | undefined;
  readonly #plainSequencer: TestSequencerConstructor;
  #search: Promise<Search> | undefined;
  #epoch: string | undefined;
  #run: TestRun | undefined;
  #mustForgetAll = false;
  #isTorn = false;

  static async open(request: OpenRequest): Promise<Host> {
    const toolchain = new Toolchain(request.root);
    const mark = toolchain.disk.mark();
    const reporter = {};
    const host = new Host(request.root, await openVitest(request, reporter), toolchain, reporter);
    const { vitest } = host.#opened;
    toolchain.isConfiguring = false;
    // `init` is its name before Vitest 4.1.
    await toolchain.listing(() =>
      'standalone' in vitest ? vitest.standalone() : (vitest as Opened['vitest']).init(),
    );
    // Native code read the config, so a change while it loaded shows only in the files' times.
    host.#isTorn = [...host.#configInputs.values()]
      .flat()
      .some((input) => toolchain.disk.touchedSince(input.slice('file:'.length), mark));
    return host;
  }

  private constructor(root: string, opened: Opened, toolchain: Toolchain, reporter: object) {
    const { vitest, parallelism, hasPreloads } = opened;
    this.#root = root;
    this.#plainSequencer = vitest.config.sequence.sequencer;
    this.#opened = opened;
    this.#toolchain = toolchain;
    this.#sources = unrecordedDisk(root);
    this.#processes = new ProcessUsages(root);
    this.#spares = hasPreloads ? undefined : new SpareWorkers(parallelism);

    const settings = new SettingsFinder(toolchain.disk);
    const byServer = new Map<unknown, Compiler>();
    for (const project of new Set([vitest.getRootProject(), ...vitest.projects])) {
      const compiler = byServer.get(project.vite) ?? new Compiler(project, this.#sources, settings);
      byServer.set(project.vite, compiler);
      this.#compilers.set(project.name, compiler);
      const inputs = configFilesOf(project).flatMap((file) => [
        ...pathInputs('file', file, root),
        ...settings.of(relativeTo(root, file)).inputs,
      ]);
      for (const input of inputs) toolchain.add(toolchain.surveyed, input);
      this.#configInputs.set(project, inputs);
    }
    toolchain.claim = (input) =>
      [...byServer.values()].filter((compiler) => compiler.claim(input)).length > 0;
    toolchain.distrustsLibraries = vitest.projects.some(
      (project) => globalSetupsOf(project).length > 0,
    );
    if (hasPreloads) toolchain.blind = 'has workers that preload code';
    this.#listen(reporter);
  }

  /** Says whether this process can go on. If its config changed, only a new one can. */
  refresh(epoch: string): boolean {
    if (this.#isTorn || this.#toolchain.isStale) return false;
    const changed = this.#sources.sweep();
    for (const compiler of this.#compilers.values()) compiler.forget(changed);
    if (this.#epoch !== undefined && this.#epoch !== epoch) this.#forgetAll();
    this.#epoch = epoch;
    return true;
  }

  async list(): Promise<Listed> {
    const { shared, surveyed } = this.#toolchain;
    const { found, inputs } = await this.#glob();
    const value = describeTests(this.#opened, found, this.#root);
    return { value, inputs: [...new Set([...shared, ...surveyed, ...inputs])] };
  }

  async warm(): Promise<void> {
    await (this.#search ?? this.#glob());
  }

  async shape(file: string, variant: string): Promise<Shape | undefined> {
    const [project = '', mode = ''] = JSON.parse(variant) as string[];
    const split = await this.#compilers.get(project)?.split(join(this.#root, file), mode);
    return split?.shape;
  }

  /** Says whether a global set-up ran, which only the end of this process tears down. */
  async run({ files, plainOrder }: RunRequest, emit: (event: RunEvent) => void): Promise<boolean> {
    const { vitest, major } = this.#opened;
    const specifications = await this.#specificationsFor(files);
    const run = new TestRun(specifications, this.#root, emit, (path, sources) =>
      this.#record(specifications, path, sources),
    );
    this.#run = run;
    vitest.config.sequence.sequencer = plainOrder ? this.#plainSequencer : AsGiven;
    for (const compiler of this.#compilers.values()) compiler.startRun();
    this.#spares?.expect(specifications.length);
    try {
      const strays = await vitest.runTestSpecifications(specifications).then(
        ({ unhandledErrors }) =>
          vitest.config.dangerouslyIgnoreUnhandledErrors ? [] : unhandledErrors,
        (error: unknown) => [error],
      );
      await run.finish(strays as TestError[]);
    } finally {
      this.#run = undefined;
    }
    if (this.#mustForgetAll) this.#forgetAll();
    if (major === 3 && !vitest.projects.every(({ config }) => isIsolated(config))) {
      await (Reflect.get(vitest, 'pool') as { close(): Promise<void> } | undefined)?.close();
      Reflect.set(vitest, 'pool', undefined);
    }
    const isSpent = specifications.some(({ project }) => globalSetupsOf(project).length > 0);
    // Once the verdict is out.
    if (!isSpent) setTimeout(() => this.#run ?? this.#spares?.refill(), 30);
    return isSpent;
  }

  async cancel(): Promise<void> {
    if (!this.#run) return;
    this.#run.cancelled = true;
    await this.#opened.vitest.cancelCurrentRun('keyboard-input');
  }

  async close(): Promise<void> {
    await this.cancel();
    await this.#opened.vitest.close();
  }

  #listen(reporter: object): void {
    const { vitest } = this.#opened;
    Object.assign(reporter, {
      onTestModuleQueued: ({ moduleId }: TestModule) => this.#run?.started(moduleId),
      // Vitest 3 reports no end for a file that does not load.
      onTestModuleCollected: (module: TestModule) =>
        module.errors().length > 0 && this.#run?.ended(module),
      onTestModuleEnd: (module: TestModule) => this.#run?.ended(module),
      onUserConsoleLog: ({ taskId = '', content }: { taskId?: string; content: string }) =>
        this.#run?.logged(vitest.state.idMap.get(taskId)?.file.filepath ?? '', content),
    });
    const nothing = (): void => {};
    bridge.__affectedProvider = {
      name: 'affected',
      resolveOptions: () => vitest.config.coverage,
      ...Object.fromEntries(
        ['initialize', 'clean', 'generateCoverage', 'reportCoverage'].map((name) => [
          name,
          nothing,
        ]),
      ),
      onAfterSuiteRun: ({
        coverage: report,
        projectName: project = '',
        environment,
        transformMode,
      }: SuiteMeta) => {
        const compiler = this.#compilers.get(project);
        if (compiler)
          this.#run?.reported({
            report,
            compiler,
            project,
            mode: environment ?? transformMode ?? 'ssr',
          });
      },
    };
  }

  #forgetAll(): void {
    this.#mustForgetAll = this.#run !== undefined;
    for (const compiler of this.#compilers.values()) compiler.forgetAll(!this.#mustForgetAll);
    this.#search = undefined;
  }

  #glob(): Promise<Search> {
    const { vitest, filters } = this.#opened;
    vitest.clearSpecificationsCache();
    for (const project of vitest.projects)
      Object.assign(project, { testFilesList: null, typecheckFilesList: null });
    this.#search = this.#toolchain.listing(() => vitest.globTestSpecifications(filters));
    return this.#search;
  }

  async #specificationsFor(files: string[]): Promise<TestSpecification[]> {
    const positions = new Map(files.map((file, position) => [join(this.#root, file), position]));
    const among = (all: TestSpecification[]): TestSpecification[] =>
      all.filter((one) => isRunnable(one) && positions.has(one.moduleId));
    let found = among((await this.#search)?.found ?? []);
    if (new Set(found.map(({ moduleId }) => moduleId)).size < files.length)
      found = among((await this.#glob()).found);
    return found.sort(
      (a, b) => (positions.get(a.moduleId) ?? 0) - (positions.get(b.moduleId) ?? 0),
    );
  }

  async #record(
    specifications: TestSpecification[],
    path: string,
    sources: readonly Source[],
  ): Promise<Recorded> {
    const recorded = await usageOf(sources, this.#toolchain, this.#processes);
    const projects = specifications
      .filter(({ moduleId }) => moduleId === path)
      .map(({ project }) => project);
    for (const project of projects) {
      const compilers = [project.name, project.vitest.getRootProject().name].flatMap(
        (name) => this.#compilers.get(name) ?? [],
      );
      const own = compilers.flatMap((compiler) =>
        compiler
          .ownModules('ssr', globalSetupsOf(project))
          .flatMap((file) => [
            ...pathInputs('file', file, this.#root),
            ...compiler.inputsOf(file, 'ssr'),
          ]),
      );
      recorded.usage.inputs.push(
        ...(this.#configInputs.get(project) ?? []),
        ...own,
        ...pathInputs('file', path, this.#root),
      );
    }
    return recorded;
  }
}
