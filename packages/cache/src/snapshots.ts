import { digestOf } from '@affected/core';
import * as z from 'zod';
import type { Store } from './store.ts';

/** Files with the digests of their bytes. */
export type Snapshot = ReadonlyMap<string, string>;

const storedSnapshot = z.array(z.tuple([z.string(), z.string()]));
const KEPT_IN_MEMORY = 2000;

/** Snapshots by their own digest, so that a footprint or a session holds only that. */
export class Snapshots {
  readonly #store: Store;
  readonly #loaded = new Map<string, Snapshot>();

  constructor(store: Store) {
    this.#store = store;
  }

  save(snapshot: Snapshot, id = idOf(snapshot)): string {
    if (!this.#loaded.has(id)) {
      this.#store.write('snapshots', id, [...snapshot]);
      this.#keep(id, snapshot);
    }
    return id;
  }

  load(id: string): Snapshot | undefined {
    const stored = this.#loaded.has(id)
      ? undefined
      : this.#store.read('snapshots', id, storedSnapshot);
    if (stored) this.#keep(id, new Map(stored));
    return this.#loaded.get(id);
  }

  #keep(id: string, snapshot: Snapshot): void {
    if (this.#loaded.size >= KEPT_IN_MEMORY) this.#loaded.clear();
    this.#loaded.set(id, snapshot);
  }
}

export function idOf(snapshot: Snapshot): string {
  return digestOf([...snapshot]);
}

/** The paths that were added, removed or changed. */
export function changesBetween(before: Snapshot, after: Snapshot): string[] {
  const changed: string[] = [];
  for (const [path, digest] of after) if (before.get(path) !== digest) changed.push(path);
  for (const path of before.keys()) if (!after.has(path)) changed.push(path);
  return changed;
}
