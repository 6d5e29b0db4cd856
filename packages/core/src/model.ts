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
  /** Set where the adapter knows the answer without running anything. */
  ending?: Ending | undefined;
}

export function taskKey(task: Pick<Task, 'kind' | 'module' | 'file'>): string {
  return `${task.kind}:${task.module}:${task.file ?? ''}`;
}

export function unverified(note: string, output?: string): Ending {
  return { status: 'unverified', failures: [], note, output };
}
