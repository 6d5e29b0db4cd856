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
  readonly #checked = new Map<string, string>();

  dropStale(view: WorkspaceView, files: readonly string[]): void {
    const caches = new Map<string, string[]>();
    for (const file of files) {
      const digest = view.digest(`file:${file}`);
      if (this.#checked.get(file) === digest) continue;
      this.#checked.set(file, digest);

      const cache = join(view.root, parentOf(file), '__pycache__');
      const names =
        caches.get(cache) ?? (statSync(cache, { throwIfNoEntry: false }) ? readdirSync(cache) : []);
      caches.set(cache, names);
      for (const name of names.filter((cached) => cached.startsWith(`${stemOf(nameOf(file))}.`))) {
        const [source, compiled] = [join(view.root, file), join(cache, name)].map((path) =>
          statSync(path, { throwIfNoEntry: false }),
        );
        if (source && compiled && compiled.mtimeMs < source.ctimeMs + MARGIN_MS)
          rmSync(join(cache, name), { force: true });
      }
    }
  }
}
