import type { Store } from '@affected/cache';
import type { Schema } from '@affected/core';
import { Disk, Ledger, type Hashed, type LedgerRow } from '@affected/workspace';

/** A row counts only if its stamp matches, so a closer look would cost a cold start for nothing. */
function rowsSchema<Row>(): Schema<Row[]> {
  return {
    safeParse: (data) =>
      Array.isArray(data) && data.every((row) => Array.isArray(row))
        ? { success: true, data: data as Row[] }
        : { success: false },
  };
}

/** What one process has learned of a worktree's files, stored to spare the next one the reading. */
export class Ledgers {
  readonly disk: Disk;
  readonly #store: Store;
  readonly #ledgers = new Map<string, Ledger>();
  readonly #savedAt = new Map<string, number>();

  constructor(store: Store, root: string) {
    this.#store = store;
    this.disk = new Disk(root, store.read('ledgers', `hashes ${root}`, rowsSchema<Hashed>()));
  }

  named(name: string): Ledger {
    const key = `${name} ${this.disk.root}`;
    return this.#ledgers.getOrInsertComputed(
      name,
      () => new Ledger(() => this.#store.read('ledgers', key, rowsSchema<LedgerRow>()) ?? []),
    );
  }

  save(exists: (path: string) => boolean): void {
    const { disk } = this;
    this.#save('hashes', disk.readCount, disk.size, () => disk.hashes());
    for (const [name, ledger] of this.#ledgers) {
      if (ledger.misses === 0) continue;
      for (const path of ledger.rows.keys()) if (!exists(path)) ledger.rows.delete(path);
      this.#save(name, ledger.misses, ledger.rows.size, () => [...ledger.rows.values()]);
    }
  }

  #save(name: string, misses: number, size: number, rows: () => unknown): void {
    // A few rows are sooner worked out again than all are written.
    if ((misses - (this.#savedAt.get(name) ?? 0)) * 100 <= size) return;
    this.#savedAt.set(name, misses);
    this.#store.write('ledgers', `${name} ${this.disk.root}`, rows());
  }
}
