export type Env = Readonly<Record<string, string>>;

export interface Module {
  /** Unique across ecosystems. */
  name: string;
  dir: string;
  /** The adapter that found it. A file has at most one owner in each. */
  ecosystem: string;
  /** Declared edges. The graph adds those that imports reveal. */
  dependencies: Edge[];
  /** Holds what a workspace's members share: its files reach them all, its edges pass on to none. */
  isWorkspaceRoot: boolean;
  /** The keys of the builds that its tests need, whatever they load. */
  needs?: string[] | undefined;
  /** The keys of the builds that generate code which it imports. Its checks need them too. */
  generators?: string[] | undefined;
}

export interface Edge {
  to: string;
  testOnly: boolean;
}

export interface Failure {
  name: string;
  message: string;
  file?: string | undefined;
  line?: number | undefined;
  /** The first frame in the user's code, where that is not the test itself. */
  frame?: string | undefined;
  /** Half-done work causes it, as it does an unused import, so no hook reports it before Stop. */
  waitsForStop?: boolean | undefined;
}

/** How a task ended. */
export interface Ending {
  status: 'passed' | 'failed' | 'unverified' | 'excluded';
  failures: Failure[];
  /** Why it is unverified or excluded. */
  note?: string | undefined;
  /** The untrimmed report, for `affected log`. */
  output?: string | undefined;
}

export interface Task {
  kind: string;
  module: string;
  /** Absent for a task that covers its whole module. */
  file?: string | undefined;
  /** All that decides how it runs and is no file: flags, the runner's version, its project. */
  definition: string;
  /** Files that its runner loads beside it, such as configs and setup files. */
  uses: string[];
  /** Its file is ordinary source too, as with doctests, so an edit to it affects the whole module. */
  isAlsoSource?: boolean | undefined;
  /** Only a change to its file, to `uses` (which may then be globs) or to an import that it read selects it. */
  isLocal?: boolean | undefined;
  /** A local task whose result may rest on all that its file imports, as a rule that uses types does. */
  followsImports?: boolean | undefined;
  /** Half-done work fails it, as it does a type check, so no hook runs it before Stop. */
  waitsForStop?: boolean | undefined;
  /** The keys of the builds that must hold before its footprint is compared. */
  needs?: string[] | undefined;
  /** For a build: the files, folders or globs that it writes. It holds while they are as it left them. */
  produces?: string[] | undefined;
  /** Set where the adapter knows the answer without running anything. */
  ending?: Ending | undefined;
}

/** The kind of task that runs only when another needs it, or when `-t` asks. */
export const BUILD = 'build';

export function taskKey(task: Pick<Task, 'kind' | 'module' | 'file'>): string {
  return `${task.kind}:${task.module}:${task.file ?? ''}`;
}

export function unverified(note: string, output?: string): Ending {
  return { status: 'unverified', failures: [], note, output };
}
