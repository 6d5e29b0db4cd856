import { createRequire } from 'node:module';
import { isAbsolute } from 'node:path';
import { isOutside, pathInputs, relativeTo, USES_SERVICE, type Input } from '@affected/core';
import { FunctionRecorder } from '@affected/process/recorder/functions';
import {
  startRecording,
  type Access,
  type Listener,
  type Recording,
} from '@affected/process/recorder/index';
import type { Disk } from '@affected/workspace/disk';
import { AsyncScope } from '../hosted/async-scope.ts';
import { NODE_VARIABLES } from '../hosted/inputs.ts';
import { unrecordedDisk, watch } from '../hosted/watch.ts';
import { isInstalled } from '../source.ts';
import { isCopyByLibrary, isJestLoading, isProjectCalling, isRunnersVariable } from './callers.ts';

/** Read by Jest, Babel, `chalk` and `debug`, whose reads are not recorded one by one. */
const PREFIXES = ['BABEL', 'BROWSERSLIST', 'DEBUG', 'FORCE_COLOR', 'NO_COLOR', 'JEST', 'TS_JEST'];
const { cache } = createRequire(import.meta.filename);

export const ignore: Listener = () => {};

/**
 * What a process uses outside the tests' sandboxes: configs, transformers, environments and global
 * set-ups. Node.js keeps these loaded, so they count for every test, and a change ends the process.
 */
export class Toolchain {
  readonly root: string;
  readonly shared = new Set<Input>([
    ...NODE_VARIABLES,
    ...PREFIXES.map((prefix): Input => `env:${prefix}*`),
  ]);
  readonly outputs = new Set<string>();
  blind: string | undefined;
  usesService = false;
  /** Set while a global set-up runs, whose libraries start services on the user's behalf. */
  distrustsLibraries = false;
  /** Gets the accesses that no piece of work claims. */
  listener: Listener = ignore;
  cacheDirs: string[] = [];
  readonly functions = new FunctionRecorder();
  readonly recording: Recording;
  readonly #disk: Disk;
  readonly #asyncClaims = new AsyncScope<Listener>();
  #claim: Listener | undefined;

  constructor(root: string) {
    this.root = root;
    this.recording = startRecording(
      (access) => this.#route(access),
      (path) => this.#claim !== undefined && isInstalled(path),
    );
    this.#disk = unrecordedDisk(root);
  }

  get isStale(): boolean {
    return this.#disk.sweep().length > 0;
  }

  /** Whether some work has a listener of its own just now. */
  get isClaimed(): boolean {
    return (this.#claim ?? this.#asyncClaims.value) !== undefined;
  }

  add(inputs: Iterable<Input>): void {
    for (const input of inputs) {
      this.shared.add(input);
      watch(this.#disk, input);
    }
  }

  /** Whether the path is the project's own: not installed, not ours, and not outside the root. */
  isProjects(path: string): boolean {
    return (
      !isInstalled(path) &&
      !isOutside(relativeTo(this.root, path)) &&
      !path.startsWith(import.meta.dirname)
    );
  }

  /** Gives the accesses of some work to a listener of its own. */
  during<T>(listener: Listener, work: () => T): T {
    const outer = this.#claim;
    this.#claim = listener;
    try {
      return work();
    } finally {
      this.#claim = outer;
    }
  }

  duringAsync<T>(listener: Listener, work: () => Promise<T>): Promise<T> {
    return this.#asyncClaims.run(listener, work);
  }

  /** The project's modules that Node.js itself has loaded with `require`. */
  required(): string[] {
    return Object.keys(cache).filter((path) => this.isProjects(path));
  }

  /** Adds the modules that ran outside a sandbox. V8 knows those that came through `import`. */
  addModules(isSandboxed: (path: string) => boolean = () => false): void {
    const ran = this.functions
      .collect()
      .filter((path) => isAbsolute(path) && this.isProjects(path) && !isSandboxed(path));
    this.add([...this.required(), ...ran].flatMap((path) => pathInputs('file', path, this.root)));
  }

  /** The listener for work that is done once on behalf of all tests. */
  readonly share: Listener = (access) => {
    if (access.kind === 'env') {
      const input: Input = `env:${access.name}`;
      if (!this.shared.has(input) && !isRunnersVariable() && !isCopyByLibrary(access))
        this.shared.add(input);
    } else if (access.kind === 'blind') {
      const isUsers = this.distrustsLibraries || isProjectCalling();
      this.usesService ||= isUsers && access.why === USES_SERVICE;
      // Configs ask git for a version to display.
      if (isUsers && access.program !== 'git')
        this.blind ??= `its config, environment or global set-up ${access.why}`;
    } else if (access.kind === 'write') {
      if (this.isProjects(access.path)) this.outputs.add(relativeTo(this.root, access.path));
    } else if (this.isProjects(access.path) && !isJestLoading()) {
      this.add(pathInputs(access.kind, access.path, this.root));
    }
  };

  #route(access: Access): void {
    const isCovered =
      access.kind === 'env'
        ? PREFIXES.some((prefix) => access.name.startsWith(prefix))
        : access.kind !== 'blind' && this.cacheDirs.some((dir) => access.path.startsWith(dir));
    if (!isCovered) (this.#claim ?? this.#asyncClaims.value ?? this.listener)(access);
  }
}
