/** Replaces the text from `start` to `end`. */
export interface Mutation {
  start: number;
  end: number;
  text: string;
}

export interface SourceMutations {
  /** Changes that act only when a function is called. */
  body: Mutation[];
  /** Changes outside every function body. */
  value: Mutation[];
}

/** What the plain full suite said. Files are relative to the root. */
export interface SuiteAnswer {
  /** Test time by file, for every file that ran. */
  durationsMs: Record<string, number>;
  failed: string[];
  /** Set when the suite failed in a way that names no test file. */
  trouble?: 'timed out' | 'crashed';
  wallMs: number;
}

/** All that recall needs to know of a language and its test runner, in one repository. */
export interface Ecosystem {
  /** Which tracked files may take a fault. Tests and configuration take none. */
  roleOf(file: string): 'source' | 'data' | undefined;
  mutationsOf(file: string, source: string): SourceMutations;
  /** `baseline` is the answer with no fault, once there is one. */
  runPlainSuite(limitMs: number, baseline?: SuiteAnswer): Promise<SuiteAnswer>;
  /** The name in `affected run --json` of the module that owns a test file. */
  moduleOf(testFile: string): string | undefined;
  /** Whether `excluded` claims that a file holds no tests, so that a failure there is a miss. */
  excludesOnlyEmptyFiles?: boolean;
}

export interface EcosystemDefinition {
  detect(root: string, trackedFiles: string[]): boolean;
  open(root: string, trackedFiles: string[]): Ecosystem;
  /** Writes, installs and commits a varied repository with a quick suite. */
  createFixture(root: string): Promise<void>;
}
