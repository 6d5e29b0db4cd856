import { join } from 'node:path';
import type { Input, Shape } from '@affected/core';
import type { TestSequencerConstructor, TestSpecification } from 'vitest/node';
import type { TestError } from '../../hosted/errors.ts';
import type { Listed, OpenRequest, RunEvent, RunRequest } from '../../hosted/protocol.ts';
import type { RunnerHost } from '../../hosted/serve-host.ts';
import { describeTests, globalSetupsOf, isRunnable } from './discovery.ts';
import { listen } from './listeners.ts';
import { isIsolated, openVitest, type Opened } from './open.ts';
import { Projects } from './projects.ts';
import { SpareWorkers } from './spares.ts';
import { TestRun } from './test-run.ts';
import { Toolchain } from './toolchain.ts';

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
export class Host implements RunnerHost {
  readonly #root: string;
  readonly #opened: Opened;
  readonly #toolchain: Toolchain;
  readonly #projects: Projects;
  readonly #spares: SpareWorkers;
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
    host.#isTorn = host.#projects.wereConfigsTouchedSince(mark);
    return host;
  }

  private constructor(root: string, opened: Opened, toolchain: Toolchain, reporter: object) {
    const { vitest, parallelism, hasPreloads } = opened;
    this.#root = root;
    this.#plainSequencer = vitest.config.sequence.sequencer;
    this.#opened = opened;
    this.#toolchain = toolchain;
    this.#projects = new Projects(vitest, toolchain);
    this.#spares = new SpareWorkers(hasPreloads ? 0 : parallelism);
    toolchain.distrustsLibraries = vitest.projects.some(
      (project) => globalSetupsOf(project).length > 0,
    );
    if (hasPreloads) toolchain.blind = 'has workers that preload code';
    listen(vitest, reporter, () => this.#run);
  }

  refresh(epoch: string): boolean {
    if (this.#isTorn || this.#toolchain.isStale) return false;
    this.#projects.forgetChanged();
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

  shape(file: string, variant: string): Promise<Shape | undefined> {
    return this.#projects.shape(file, variant);
  }

  /** Says whether a global set-up ran, which only the end of this process tears down. */
  async run({ files, plainOrder }: RunRequest, emit: (event: RunEvent) => void): Promise<boolean> {
    const { vitest, major } = this.#opened;
    const specifications = await this.#specificationsFor(files);
    const run = new TestRun(specifications, this.#root, emit, this.#projects);
    this.#run = run;
    vitest.config.sequence.sequencer = plainOrder ? this.#plainSequencer : AsGiven;
    for (const compiler of this.#projects.compilers) compiler.startRun();
    this.#spares.expect(specifications.length);
    try {
      const strays = await vitest.runTestSpecifications(specifications).then(
        ({ unhandledErrors }) =>
          vitest.config.dangerouslyIgnoreUnhandledErrors ? [] : unhandledErrors,
        (error: unknown) => [error],
      );
      await run.finish(strays as TestError[], this.#spares.outsideSignalFor);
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
    if (!isSpent) setTimeout(() => this.#run ?? this.#spares.refill(), 30);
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

  #forgetAll(): void {
    this.#mustForgetAll = this.#run !== undefined;
    for (const compiler of this.#projects.compilers) compiler.forgetAll(!this.#mustForgetAll);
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
}
