import fs from 'node:fs';
import { registerHooks } from 'node:module';
import { basename, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { isOutside, pathInputs, splitInput, type Input } from '@affected/core';
import { before } from '@affected/process/recorder/access';
import { startRecording, type Access } from '@affected/process/recorder/index';
import { STARTS_CHILD } from '@affected/process/recorder/launches';
import { Disk } from '@affected/workspace/disk';

const INSTALLED = /(^|[\\/])node_modules([\\/]|$)/;
const DECLARATION = /\.d\.[cm]?ts$/;
const PACKAGE = /^.*node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+/;
/** ESLint looks for these in every folder. Those that exist are part of each task's definition. */
const CONFIG = /^(eslint\.config\.\w+|\.eslintrc(\.\w+)?)$/;
/** Looked at in passing, and no result rests on them. */
const INCIDENTAL = /(^|\/)\.(git|eslintcache)(\/|$)/;
const TYPESCRIPT = /[\\/]typescript[\\/]lib[\\/]/;
/** The import plugins read a module again once its date differs. What is no module, they never look at again. */
const EXPORT_MAP = /eslint-plugin-import(-x)?[\\/]lib[\\/](\w+[\\/])?export-?map\b/i;
const NO_CODE = /\/\*[^]*?\*\/|`[^`]*`/g;
const MODULE = /^(export\s|import\s[^(])/m;

/** What this process has read, and may therefore hold an old copy of. */
export class Reads {
  readonly inputs = new Set<Input>();
  blind: string | undefined;
  /** A child keeps its own copies, of which nothing is known. */
  hasChild = false;
  /** A rule is on that keeps what the import plugin read, without a look at its date. */
  keepsImports = false;
  readonly unrecorded: <T>(work: () => T) => T;
  readonly #disk: Disk;
  /** Per path, what it was when it was first read. */
  readonly #types = new Map<string, string>();
  /** The files whose bytes and the folders whose names something other than TypeScript holds. */
  readonly #held = new Set<string>();
  /** The dates under which the import plugin may hold a file. */
  readonly #dated = new Map<string, Set<number>>();
  readonly #compiled = new Set<string>();
  readonly #packages = new Set<string>();

  constructor(root: string) {
    this.#disk = new Disk(root);
    const isIgnored = (path: string): boolean => INSTALLED.test(path) && !DECLARATION.test(path);
    this.unrecorded = startRecording((access) => this.#note(access), isIgnored).unrecorded;
    before(process, 'dlopen', () => (this.blind ??= 'loads native code'));
    // Node.js's loader reads modules past `node:fs`.
    registerHooks({
      resolve: (specifier, context, next) => {
        const found = next(specifier, context);
        if (found.url.startsWith('file:'))
          this.unrecorded(() => this.#note({ kind: 'file', path: fileURLToPath(found.url) }));
        return found;
      },
    });
  }

  /** Notes a file whose text TypeScript is about to be given. */
  compiles(file: string): void {
    this.unrecorded(() => this.#track(`file:${file}`));
    this.#compiled.add(file);
  }

  /** The changed files that only TypeScript holds, or nothing if anything else has changed. */
  sweep(): string[] | undefined {
    return this.unrecorded(() => {
      const touched = this.#disk.sweep();
      const isStale = (path: string): boolean =>
        this.#held.has(path) ||
        this.#disk.typeOf(path) !== this.#types.get(path) ||
        (this.#dated.has(path) &&
          (this.keepsImports || this.#dated.get(path)?.has(this.#dateOf(path)) === true));
      return touched.some(isStale) ? undefined : touched.filter((path) => this.#compiled.has(path));
    });
  }

  #note(access: Access): void {
    if (access.kind === 'env') {
      if (!this.inputs.has('env:*')) this.inputs.add(`env:${access.name}`);
      return;
    }
    if (access.kind === 'write') return;
    if (access.kind === 'blind') {
      this.hasChild ||= access.why === STARTS_CHILD;
      this.blind ??= access.why;
      return;
    }
    const { kind, path: absolute } = access;
    const [input] = pathInputs(kind, absolute, this.#disk.root);
    if (!input) return;
    const [, path] = splitInput(input);
    if (INSTALLED.test(absolute)) return this.#noteInstalled(input, path);
    if (INCIDENTAL.test(path)) return;
    const type = this.#disk.typeOf(path);
    if (type !== 'file' && kind !== 'stem' && (isOutside(path) || CONFIG.test(basename(path))))
      return;
    this.#track(input);
    if (kind === 'dir') {
      this.#disk.listingOf(path);
      this.#held.add(path);
    } else if (kind === 'file' && type === 'file' && !('isStat' in access)) this.#noteReader(path);
  }

  #noteReader(path: string): void {
    const reader = path.endsWith('.json') ? '' : callerFrame();
    if (TYPESCRIPT.test(reader)) this.#compiled.add(path);
    else if (
      EXPORT_MAP.test(reader) &&
      MODULE.test(this.#disk.read(path)?.replace(NO_CODE, '') ?? '')
    )
      this.#dated.getOrInsertComputed(path, () => new Set()).add(this.#dateOf(path));
    else this.#held.add(path);
  }

  #dateOf(path: string): number {
    return Number(fs.statSync(resolve(this.#disk.root, path), { throwIfNoEntry: false })?.mtime);
  }

  /** Each declaration file is watched, but one stands for its package: a footprint is kept per file. */
  #noteInstalled(input: Input, path: string): void {
    if (!input.startsWith('file:') || !DECLARATION.test(path)) return;
    this.#types.set(path, this.#disk.typeOf(path));
    this.#held.add(path);
    const name = PACKAGE.exec(path)?.[0] ?? '';
    if (this.#types.get(path) !== 'file' || this.#packages.has(name)) return;
    // Such as `.prisma`, which is generated and not installed.
    if (!basename(name).startsWith('.')) this.#packages.add(name);
    this.inputs.add(input);
  }

  #track(input: Input): void {
    const [kind, path] = splitInput(input);
    this.inputs.add(input);
    if (!this.#types.has(path)) this.#types.set(path, this.#disk.typeOf(path));
    if (kind === 'file') this.#disk.contentOf(path);
  }
}

/** The line of the stack that shows whose code made the call. */
function callerFrame(): string {
  const limit = Error.stackTraceLimit;
  Error.stackTraceLimit = 16;
  const { stack = '' } = new Error();
  Error.stackTraceLimit = limit;
  const caller = stack
    .split('\n')
    .find(
      (frame) =>
        /[\\/]/.test(frame) &&
        !frame.includes('node:') &&
        !frame.includes(basename(import.meta.filename)),
    );
  return caller ?? '';
}
