import type { Disk } from '@affected/workspace';

/** The files that tasks were seen to write. */
export class Outputs {
  readonly #disk: Disk;
  readonly #digests = new Map<string, string>();

  constructor(disk: Disk) {
    this.#disk = disk;
  }

  /** Notes that a task left these files as they are now. */
  add(paths: readonly string[]): void {
    this.#disk.sweep(paths);
    for (const path of paths) this.#digests.set(path, this.#disk.contentOf(path));
  }

  has(path: string): boolean {
    return this.#digests.has(path);
  }

  /** Whether the file is as a task left it, and so is nobody's edit. */
  explains(path: string): boolean {
    return this.has(path) && this.#digests.get(path) === this.#disk.contentOf(path);
  }
}
