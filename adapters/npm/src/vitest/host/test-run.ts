import { relativeTo, unverified, type Ending } from '@affected/core';
import type { TestModule, TestProject, TestSpecification } from 'vitest/node';
import type { RunEvent } from '../../hosted/protocol.ts';
import type { NamedError } from '../../hosted/endings.ts';
import { endingOf } from './endings.ts';
import { describeError, type TestError } from '../../hosted/errors.ts';
import type { Recorded } from '../../hosted/usage.ts';
import type { Projects, Source } from './projects.ts';

const LOGS_KEPT = 50_000;

interface TestFile {
  path: string;
  /** Those that hold the file. Each gives one module and one source. */
  projects: TestProject[];
  started: boolean;
  modules: TestModule[];
  sources: Source[];
  logs: string;
  recorded?: Promise<Recorded>;
}

/** Follows one run, and reports each file once its results and its workers' reports are in. */
export class TestRun {
  cancelled = false;
  readonly #files = new Map<string, TestFile>();
  readonly #root: string;
  readonly #emit: (event: RunEvent) => void;
  readonly #projects: Projects;
  #sending: Promise<void> = Promise.resolve();

  constructor(
    specifications: readonly TestSpecification[],
    root: string,
    emit: (event: RunEvent) => void,
    projects: Projects,
  ) {
    this.#root = root;
    this.#emit = emit;
    this.#projects = projects;
    for (const { moduleId: path, project } of specifications) {
      const holders = [...(this.#files.get(path)?.projects ?? []), project];
      this.#files.set(path, {
        path,
        projects: holders,
        started: false,
        modules: [],
        sources: [],
        logs: '',
      });
    }
  }

  started(path: string): void {
    const file = this.#files.get(path);
    if (!file || file.started) return;
    file.started = true;
    this.#emit({ type: 'started', file: relativeTo(this.#root, path) });
  }

  logged(path: string, text: string): void {
    const file = this.#files.get(path);
    if (file) file.logs = (file.logs + text).slice(-LOGS_KEPT);
  }

  ended(module: TestModule): void {
    this.#add(module.moduleId, (file) => {
      file.modules = [...file.modules.filter(({ project }) => project !== module.project), module];
    });
  }

  reported(source: Source): void {
    this.#add(source.report.testFile, ({ sources }) => sources.push(source));
  }

  /** Errors outside any test arrive last, and can overturn a pass. */
  async finish(
    strays: readonly TestError[],
    outsideSignalFor: (path: string) => string | undefined,
  ): Promise<void> {
    const named = (errors: readonly TestError[]): NamedError[] =>
      errors.map((error) => ({ name: 'unhandled error', error }));
    const unplaced = strays.filter(
      ({ VITEST_TEST_PATH = '' }) => !this.#files.has(VITEST_TEST_PATH),
    );
    const files = [...this.#files.values()];
    const unfinished = this.cancelled ? [] : files.filter((file) => !file.recorded);
    // A worker that dies, or a global set-up that throws, leaves its error with no file.
    const suspects = unfinished.some(({ started }) => started)
      ? unfinished.filter(({ started }) => started)
      : unfinished;

    for (const file of files) {
      const own = strays.filter((error) => error.VITEST_TEST_PATH === file.path);
      const errors = named(suspects.includes(file) ? [...own, ...unplaced] : own);
      const signal = unfinished.includes(file) && outsideSignalFor(file.path);
      if (signal) this.#send(file, unverified(`its worker was ended by ${signal}`, file.logs));
      else if (errors.length > 0 && (file.recorded || !this.cancelled))
        this.#send(file, this.#endingOf(file, errors));
      else if (unfinished.includes(file) && file.modules.length === file.projects.length)
        this.#send(file, this.#endingOf(file, []));
      else if (
        unplaced[0] &&
        unfinished.length === 0 &&
        !this.cancelled &&
        this.#endingOf(file, []).status === 'passed'
      ) {
        const { message, full } = describeError(unplaced[0], this.#root);
        this.#send(file, unverified(`Vitest reported an error outside any test: ${message}`, full));
      }
    }
    await this.#sending;
  }

  #add(path: string, change: (file: TestFile) => void): void {
    const file = this.#files.get(path);
    // Once cancelled, Vitest reports the tests that it never ran as skipped.
    if (!file || this.cancelled) return;
    change(file);
    if (
      file.modules.length === file.projects.length &&
      file.sources.length === file.projects.length
    )
      this.#send(file, this.#endingOf(file, []));
  }

  #endingOf({ path, modules, logs }: TestFile, strays: readonly NamedError[]): Ending {
    return endingOf(path, modules, strays, logs, this.#root);
  }

  #send(file: TestFile, ending: Ending): void {
    const recorded = (file.recorded ??= this.#projects.usageOf(
      file.path,
      file.projects,
      file.sources.length === file.projects.length ? file.sources : [],
    ));
    this.#sending = this.#sending.then(async () => {
      this.#emit({
        type: 'ended',
        file: relativeTo(this.#root, file.path),
        ending,
        ...(await recorded),
      });
    });
  }
}
