import { readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { nameOf, parentOf, stemOf, type WorkspaceView } from '@affected/core';

/** A file can also change between Python's reading it and writing its bytecode. */
const MARGIN_MS = 100;

/**
 * Python trusts cached bytecode whose source has the same size and the same second. This removes
 * any that could be older than its source, for the tests and for the processes that they start.
 */
export class Bytecode {
  /** By time, not content: an edit that was undone can leave its bytecode behind. */
  readonly #checked = new Map<string, number>();

  dropStale(view: WorkspaceView, files: readonly string[]): void {
    const caches = new Map<string, string[]>();
    for (const file of files) {
      const writtenAtMs = view.writtenAtMs(file);
      if (this.#checked.get(file) === writtenAtMs) continue;
      this.#checked.set(file, writtenAtMs);

      const cache = join(view.root, parentOf(file), '__pycache__');
      const names =
        caches.get(cache) ?? (statSync(cache, { throwIfNoEntry: false }) ? readdirSync(cache) : []);
      caches.set(cache, names);
      for (const name of names.filter((cached) => cached.startsWith(`${stemOf(nameOf(file))}.`))) {
        const compiled = statSync(join(cache, name), { throwIfNoEntry: false });
        if (compiled && compiled.mtimeMs < writtenAtMs + MARGIN_MS)
          rmSync(join(cache, name), { force: true });
      }
    }
  }
}
