import type { CodeUse, Shape } from './footprint.ts';
import type { Input } from './inputs.ts';
import type { Ending, Env, Failure, Module, Task } from './model.ts';

/** Adapters describe and run; the core decides. One instance serves one root. */
export interface Adapter {
  /** Whether only an import could reach this file, so that a footprint would name it. */
  isSource(path: string): boolean;
  /** Called after every change, so it must be cheap. `earlier` has the other adapters' modules. */
  describe(view: WorkspaceView, earlier: readonly Module[]): Promise<Ecosystem>;
  /** Ends every process that the adapter started. */
  close(): Promise<void>;
}

export interface Ecosystem {
  modules: Module[];
  /** The paths that each file refers to, existing or not. `ANYWHERE` if one cannot be placed. */
  imports: ReadonlyMap<string, readonly string[]>;
  /** The same for imports of types alone, which only linters follow. */
  typeImports?: () => Ecosystem['imports'];
  suites: Suite[];
  /** Called before any adapter's tasks run, since a command can start any language. */
  beforeRun?: () => void;
}

/** The tasks that one runner under one config can run together. */
export interface Suite {
  id: string;
  /** What runs it, for people: "Vitest". */
  runner?: string;
  /** The modules whose tasks it may hold. */
  modules: string[];
  /** Whether it takes the place of every other suite in those modules. */
  exclusive?: boolean;
  /** Whether it was ever listed. If not, it is listed only when a change reaches its modules. Builds must be known. */
  known: boolean;
  /** Set while its modules are only a sketch. Called when a change reaches one; all is then described anew. */
  learn?(): Promise<void>;
  list(): Promise<Listing>;
  /** Gets a runner ready, since a run is likely. */
  warm?(context: RunContext): void;
  /** The present shape of a file that a footprint holds as code, or nothing if it does not compile. */
  shape?(file: string, variant: string, context: RunContext): Promise<Shape | undefined>;
  /**
   * What the task would find if these files had their earlier texts (`undefined`: no such file) and
   * all others were as now. It writes nothing to the tree. Findings that were there before never block.
   */
  findingsBefore?(
    task: Task,
    texts: ReadonlyMap<string, string | undefined>,
    context: RunContext,
  ): Promise<Failure[]>;
  /** Runs the tasks in this order, on the bytes now on disk. Never called twice at once. */
  run(tasks: readonly Task[], context: RunContext, run: Run): Promise<void>;
}

export interface Listing {
  tasks: Task[];
  /** How many of the tasks its runner would run at once. */
  parallelism: number;
}

export interface Run {
  /** On abort: stop through the runner, then by force, and report only tasks that ran to the end. */
  signal: AbortSignal;
  /** An audit: the tasks come sorted by file, and the runner is to order them as it does on its own. */
  plainOrder: boolean;
  started(task: Task): void;
  /** It will be started again later in this run. Its time limit starts over then. */
  postponed(task: Task): void;
  /** May be called again for a task, with a correction, until the run is over. It is timed from `started` by default. */
  ended(task: Task, ending: Ending, usage: Usage, durationMs?: number): void;
}

/** What a run of a task used. The core adds the digests. */
export interface Usage {
  inputs: Input[];
  code: CodeUse[];
  /** What it wrote. */
  outputs: string[];
  /** Why recording was blind, if it was: "starts a child process". */
  blind?: string | undefined;
  /** It connected to something that it did not start, such as a database. */
  usesService?: boolean | undefined;
  /** The keys of the builds whose output it loaded or missed. The core brings them up to date. */
  needs?: string[] | undefined;
}

/** The usage of a run that left no record. */
export const UNRECORDED: Usage = {
  inputs: [],
  code: [],
  outputs: [],
  blind: 'did not run to its end',
};

export interface RunContext {
  root: string;
  /** Children get these variables and no others. */
  env: Env;
  /** The Node.js that the request came from. */
  node: { path: string; version: string };
  /** The most tasks that may run at once. */
  concurrency: number;
  /** Changes when a file comes or goes, or one that is not source changes. Compiler caches end then. */
  epoch: string;
  /** The kinds that `-t` asks for. A suite that is left out by default runs if its kind is among them. */
  kinds: readonly string[];
}

/** A module's entry in the config file. */
export interface ModuleSettings {
  command?: string[] | undefined;
  env?: Env | undefined;
  inputs?: string[] | undefined;
  dependsOn?: string[] | undefined;
  exclude?: boolean | string[] | undefined;
  include?: string[] | undefined;
  variant?: string | undefined;
}

/** A task of the user's own in the config file. */
export interface TaskSettings {
  command: string[];
  inputs: string[];
  dir?: string | undefined;
  when: 'edit' | 'stop';
}

/** The disk as of the last sweep. Whatever is read through it is noticed when it changes. */
export interface WorkspaceView {
  root: string;
  /** Every file that git does not ignore. The same object until a file comes or goes. */
  files: ReadonlySet<string>;
  settings: Readonly<Record<string, ModuleSettings>>;
  /** By kind. */
  tasks: Readonly<Record<string, TaskSettings>>;
  /** A folder outside the tree for what a tool may lose at any time. Worktrees share it. */
  cacheDir: string;
  digest(input: Input): string;
  exists(path: string): boolean;
  /** Changes with every write, even one that restores the bytes. */
  writtenAtMs(path: string): number;
  /** The file's text, or nothing if it is no file. */
  read(path: string): string | undefined;
  settingsOf(module: Pick<Module, 'name' | 'dir'>): ModuleSettings;
  contextOf(module: Module): RunContext;
  /** A costly answer, stored until an input that it reports changes. */
  memo<T>(key: string, context: RunContext, schema: Schema<T>): Memo<T>;
  imports(scan: ImportScan): Imports;
  /** What an adapter has learned and may lose at any time. */
  notes: {
    read<T>(key: string, schema: Schema<T>): T | undefined;
    write(key: string, value: unknown): void;
  };
}

/** How to find one language's imports. The answers are stored by each file's bytes. */
export interface ImportScan {
  id: string;
  /** The same array until a file comes or goes. */
  files: readonly string[];
  namesIn: (text: string) => string[];
  /** The paths that a name may lead to from this file. */
  place: (file: string, name: string) => string[];
  /** A digest of all else that `place` rests on. */
  setting: string;
}

export interface Imports {
  /** The same map for as long as the files, the setting and every file's targets stay the same. */
  targets: Ecosystem['imports'];
  namesOf: (file: string) => readonly string[];
}

export interface Memo<T> {
  known: boolean;
  /** `setting` stands for whatever else the answer rests on. */
  get(compute: () => Promise<{ value: T; inputs: Input[] }>, setting?: string): Promise<T>;
}

export interface Schema<T> {
  safeParse(data: unknown): { success: true; data: T } | { success: false };
}

export interface Tools {
  adapters: readonly Adapter[];
  formatters: readonly Formatter[];
  /** Linters that mend their own findings. They change more than layout, so they never run between edits. */
  fixers: readonly Formatter[];
}

export interface Formatter {
  /** The tool's name, if the project uses it for this file. */
  nameFor(file: string, view: WorkspaceView): string | undefined;
  /** The text with the project's layout; unchanged if the file is excluded or does not parse. */
  format(file: string, text: string, context: RunContext, view: WorkspaceView): Promise<string>;
  close(): Promise<void>;
}
