import { readFileSync, statSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import {
  attempt,
  digest,
  foldersOf,
  isOutside,
  isWithin,
  relativeTo,
  type Env,
  type Input,
  type WorkspaceView,
} from '@affected/core';
import { gradleHomeIn } from './build-inputs.ts';
import { isAmong } from './folders.ts';
import { generatedBy } from './portable.ts';
import type { Model } from './protocol.ts';
import type { Target } from './task-graph.ts';
import type { Toolkit } from './toolkit.ts';

const RESOURCES = /(^|\/)src\/\w+\/resources$/;
/** A version's folder, with the file in it or, in Gradle's cache, one level further down. */
const SNAPSHOTS = /^.*-SNAPSHOT(?=([\\/][^\\/]+){1,2}$)/;

/** What a Gradle task used beyond its declared inputs, and what it wrote. */
export interface Recorded {
  inputs: readonly Input[];
  outputs: readonly string[];
}

/** The logs of one run's test tasks. jvm/Recorder.java and jvm/run.gradle write them. */
export class Recording {
  /** The paths of the tree that any of them has read. */
  readonly places = new Set<string>();
  readonly #view: WorkspaceView;
  /** What Gradle makes, which follows from the rest. */
  readonly #generated: ReadonlySet<string>;
  readonly #gradleHome: string;
  readonly #logs = new Map<string, string>();
  readonly #startMs = Date.now();

  constructor({ projects }: Model, view: WorkspaceView, env: Env) {
    this.#view = view;
    this.#generated = generatedBy(projects);
    this.#gradleHome = relativeTo(view.root, gradleHomeIn(env));
  }

  /** Where the task's JVMs are to write, and the options that make them. */
  start(
    { path }: Target,
    scratch: string,
    { jar, folder, asm }: Toolkit,
  ): { log: string; jvmArgs: string[] } {
    const log = join(scratch, `used-${digest(path)}`);
    this.#logs.set(path, log);
    const option = Buffer.from([this.#view.root, log, folder, asm].join('\n')).toString(
      'base64url',
    );
    // Neither option has a way to quote these.
    if (jar.includes('=') || jar.includes(delimiter)) return { log, jvmArgs: [] };
    return { log, jvmArgs: [`-Xbootclasspath/a:${jar}`, `-javaagent:${jar}=${option}`] };
  }

  /** What the log holds by now. `hadJvm` says that a test class began. */
  of(target: Target, hadJvm: boolean): Recorded {
    const { root, files } = this.#view;
    const text = attempt(() => readFileSync(this.#logs.get(target.path) ?? '', 'utf8'));
    const lines = [...new Set(text?.split('\n'))];
    const subjectsOf = (kind: string): string[] =>
      lines
        .filter((line) => line.startsWith(`${kind}:`))
        .map((line) => line.slice(kind.length + 1));
    const pathsOf = (kind: string): string[] =>
      subjectsOf(kind)
        .map((path) => relativeTo(root, resolve(path)))
        .filter((path) => !isOutside(path) && !this.#isGradles(path));

    const hasChild = lines.includes('child:');
    const [written, made] = [new Set(pathsOf('write')), new Set(pathsOf('folder'))];
    const isOwnWork = (path: string): boolean =>
      written.has(path) || ((hasChild || made.has(path)) && this.#isNew(path));
    const counted = new Set(target.roots.filter((one) => RESOURCES.test(one)));
    const read = (kind: string): string[] =>
      pathsOf(kind).filter((path) =>
        files.has(path) ? !isAmong(counted, path) : !isOwnWork(path),
      );
    for (const path of ['file', 'argument', 'dir'].flatMap(read))
      if (files.has(path) || foldersOf(files).has(path)) this.places.add(path);
    const mayReadAny = target.runsProgram || hasChild || (hadJvm && !lines.includes('recorded:'));
    return {
      inputs: [
        ...(mayReadAny ? ['*'] : subjectsOf('env')).map((name): Input => `env:${name}`),
        // To name a file of the tree would claim that nothing reads it unseen, as a build task may.
        ...[...read('file'), ...read('argument').filter((path) => files.has(path))].map(
          (path): Input => `${files.has(path) ? 'glob' : 'file'}:${path}`,
        ),
        ...read('exists').map((path): Input => `exists:${path}`),
        ...read('dir').map((path): Input => `dir:${path}`),
        ...subjectsOf('library').flatMap((path) => this.#inputsOfLibrary(path)),
      ],
      outputs: [...written, ...made],
    };
  }

  #isGradles(path: string): boolean {
    return isAmong(this.#generated, path) || isWithin(this.#gradleHome, path);
  }

  #isNew(path: string): boolean {
    const bornMs = attempt(() => statSync(resolve(this.#view.root, path)).birthtimeMs);
    return (bornMs ?? 0) >= this.#startMs;
  }

  /** A new snapshot comes under a new name beside the old, and a local repository can replace any file. */
  #inputsOfLibrary(absolute: string): Input[] {
    const path = relativeTo(this.#view.root, absolute);
    const named = isOutside(path) ? absolute : path;
    const snapshots = SNAPSHOTS.exec(named)?.[0];
    if (this.#isGradles(path) && !(snapshots && path.includes('/modules-2/'))) return [];
    return [snapshots ? `glob:${snapshots}` : `file:${named}`];
  }
}
