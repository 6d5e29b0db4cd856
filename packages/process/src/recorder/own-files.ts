import fs from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { attempt } from '@affected/core';

// Taken before `fs` is wrapped, so that our own look is no access.
const { existsSync, realpathSync } = fs;

/** As plain data, for another process. */
export interface Owned {
  written: string[];
  made: string[];
}

/** What a process, or the one that started it, has written. That is no input of its own. */
export class OwnFiles {
  readonly #written: Set<string>;
  /** Paths whose whole content is its doing. */
  readonly #made: Set<string>;

  constructor(inherited?: Owned) {
    this.#written = new Set(inherited?.written);
    this.#made = new Set(inherited?.made);
  }

  has(path: string): boolean {
    return this.#written.has(path) || this.#isMade(path);
  }

  /** What is read through this path. A link in a folder of its own can lead back into the project. */
  behind(path: string): string {
    return this.has(path) ? realPathOf(path) : path;
  }

  addWritten(path: string): void {
    if (!this.#isMade(path)) this.#written.add(path).add(realPathOf(path));
  }

  addMade(path: string): void {
    if (this.#isMade(path)) return;
    // Loaders and git name a file by its real path.
    this.#made.add(path).add(join(realPathOf(dirname(path)), basename(path)));
  }

  /** Makes all that was written so far count as another's work. */
  clear(): void {
    this.#written.clear();
    this.#made.clear();
  }

  toJSON(): Owned {
    return { written: [...this.#written], made: [...this.#made] };
  }

  #isMade(path: string): boolean {
    return this.#made.has(path) || (dirname(path) !== path && this.#isMade(dirname(path)));
  }
}

/** With the links resolved in as much of it as exists. */
export function realPathOf(path: string): string {
  if (existsSync(path)) return attempt(() => realpathSync.native(path)) ?? path;
  return dirname(path) === path ? path : join(realPathOf(dirname(path)), basename(path));
}
