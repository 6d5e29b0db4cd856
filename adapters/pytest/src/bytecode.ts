import { existsSync, readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { attempt, groupBy, nameOf, parentOf, type WorkspaceView } from '@affected/core';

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
    const written = files.filter((file) => this.#checked.get(file) !== view.writtenAtMs(file));
    for (const file of written) this.#checked.set(file, view.writtenAtMs(file));
    for (const siblings of groupBy(written, parentOf)) {
      const cache = join(view.root, parentOf(siblings[0]), '__pycache__');
      const stemIn = (name: string): string => name.replace(/\..*/, '');
      const latest = new Map<string, number>();
      for (const file of siblings) {
        const stem = stemIn(nameOf(file));
        latest.set(stem, Math.max(latest.get(stem) ?? 0, view.writtenAtMs(file)));
      }
      for (const name of (existsSync(cache) && attempt(() => readdirSync(cache))) || []) {
        const writtenAtMs = latest.get(stemIn(name));
        if (writtenAtMs === undefined) continue;
        const compiled = statSync(join(cache, name), { throwIfNoEntry: false });
        if (compiled && compiled.mtimeMs < writtenAtMs + MARGIN_MS)
          rmSync(join(cache, name), { force: true });
      }
    }
  }
}
