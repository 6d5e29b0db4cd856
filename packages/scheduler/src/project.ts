import {
  BUILD,
  digestOf,
  messageOf,
  standIn,
  unverified,
  type Ecosystem,
  type Ending,
  type Listing,
  type Module,
  type ModuleGraph,
  type ModuleSettings,
  type RunContext,
  type Suite,
  type Task,
  type WorkspaceView,
} from '@affected/core';
import type { Snapshot } from '@affected/cache';
import { CONFIG_FILE, parseConfig, type Config } from '@affected/workspace';
import { availableParallelism } from 'node:os';
import type { DataFiles } from './data-files.ts';
import type { Lasting } from './lasting.ts';
import type { Caller, Selection } from './request.ts';
import { Settings } from './settings.ts';

const CHECKS = [BUILD, 'lint', 'typecheck', 'format'];

/** The modules, suites and config of one state of the disk, as one caller sees them. */
export class Project {
  readonly generation: number;
  readonly config: Config;
  readonly view: WorkspaceView;
  readonly data: Snapshot;
  modules: Module[] = [];
  suites: Suite[] = [];
  readonly ecosystems: Ecosystem[] = [];
  /** Something could not be listed. The cure, such as an install, may lie where no sweep looks. */
  troubled = false;
  /** `tests` are the files that affect only themselves and their importers. */
  graph!: (tests: readonly string[]) => ModuleGraph;
  readonly #dataFiles: DataFiles;
  readonly #settings: Settings;
  readonly #base: RunContext;
  readonly #setting: string;
  readonly #contexts = new Map<string, RunContext>();
  readonly #listings = new Map<Suite, Promise<Listing>>();
  readonly #definitions = new Map<string, string>();
  #replaced: ReadonlySet<string> | undefined;

  static async describe(lasting: Lasting, caller: Caller): Promise<Project> {
    const project = new Project(lasting, caller);
    for (const adapter of lasting.adapters) {
      const ecosystem = await adapter.describe(project.view, project.modules);
      project.modules.push(...ecosystem.modules);
      project.suites.push(...ecosystem.suites);
      project.ecosystems.push(ecosystem);
    }
    project.modules = project.#settings.applyTo(project.modules);
    const imports = project.ecosystems.map((ecosystem) => ecosystem.imports);
    project.graph = lasting.graphs.of(project.modules, imports);
    return project;
  }

  private constructor(
    { state, memos, scans, dataFiles }: Lasting,
    { env, node, kinds = [] }: Caller,
  ) {
    const { root, disk, tree, observer } = state;
    const { data, epoch } = dataFiles.now();
    this.generation = tree.generation;
    this.config = parseConfig(disk.read(CONFIG_FILE));
    this.data = data;
    this.#dataFiles = dataFiles;
    this.#settings = new Settings(this.config.modules);
    this.#setting = digestOf([process.platform, process.arch, node.version, this.config.modules]);
    this.#base = {
      root,
      env,
      node,
      concurrency: this.config.concurrency ?? availableParallelism(),
      epoch,
      kinds,
    };
    this.view = {
      root,
      files: tree.files,
      settings: this.config.modules,
      tasks: this.config.tasks,
      cacheDir: state.toolsDir,
      digest: (input) => observer.digest(input, env),
      exists: (path) => disk.typeOf(path) !== 'absent',
      writtenAtMs: (path) => disk.writtenAtMs(path),
      read: (path) => disk.read(path),
      settingsOf: (module) => this.settingsOf(module),
      contextOf: (module) => this.#contextOf(module),
      memo: (key, context, schema) => memos.memo(key, context, schema),
      imports: (scan) => scans.scan(scan),
      notes: {
        read: (key, schema) => state.store.read('notes', key, schema),
        write: (key, value) => state.store.write('notes', key, value),
      },
    };
  }

  get context(): RunContext {
    return this.#base;
  }

  isData(file: string): boolean {
    return this.#dataFiles.includes(file);
  }

  isTest({ kind }: Task): boolean {
    return !CHECKS.includes(kind) && !Object.hasOwn(this.config.tasks, kind);
  }

  moduleNamed(name: string): Module | undefined {
    return this.graph([]).modules.get(name);
  }

  contextOf(name: string): RunContext {
    const module = this.moduleNamed(name);
    return this.#contexts.get(name) ?? (module ? this.#contextOf(module) : this.#base);
  }

  settingsOf(module: Pick<Module, 'name' | 'dir'>): ModuleSettings {
    return this.#settings.of(module);
  }

  definitionOf({ definition }: Task): string {
    return this.#definitions.getOrInsertComputed(definition, () =>
      digestOf([this.#setting, definition]),
    );
  }

  /** Has each sketch that the selection reaches filled in. Says whether this project is outdated by that. */
  async learn({ files, all, failing }: Selection): Promise<boolean> {
    const sketches = this.suites.filter((suite) => suite.learn !== undefined);
    if (sketches.length === 0) return false;
    const reached = this.graph([]).affectedBy(files).modules;
    const wanted = sketches.filter(
      ({ modules }) =>
        all || failing || files.includes(CONFIG_FILE) || modules.some((name) => reached.has(name)),
    );
    for (const suite of wanted) await suite.learn?.();
    return wanted.length > 0;
  }

  list(suite: Suite): Promise<Listing> {
    return this.#listings.getOrInsertComputed(suite, () => this.#list(suite));
  }

  async #list(suite: Suite): Promise<Listing> {
    const { tasks, parallelism } = await suite.list().catch((error: unknown): Listing => ({
      tasks: suite.modules
        .slice(0, 1)
        .map((module) => standIn(module, unverified(messageOf(error)))),
      parallelism: 1,
    }));
    this.#replaced ??= new Set(this.suites.flatMap((one) => (one.exclusive ? one.modules : [])));
    const replaced = suite.exclusive ? undefined : this.#replaced;
    const ending: Ending = { status: 'excluded', failures: [], note: `left out in ${CONFIG_FILE}` };
    const kept = tasks
      .filter((task) => !(this.isTest(task) && replaced?.has(task.module)))
      .map((task): Task =>
        this.isTest(task) && this.#settings.excludes(this.moduleNamed(task.module), task)
          ? { ...task, ending }
          : task,
      );
    this.troubled ||= kept.some(({ ending }) => ending && ending.status !== 'excluded');
    return { tasks: kept, parallelism };
  }

  #contextOf(module: Module): RunContext {
    const { env } = this.settingsOf(module);
    return this.#contexts.getOrInsertComputed(module.name, () =>
      env ? { ...this.#base, env: { ...this.#base.env, ...env } } : this.#base,
    );
  }
}
