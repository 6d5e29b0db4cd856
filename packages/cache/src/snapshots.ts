import { digestOf } from '@affected/core';
import * as z from 'zod';
import { BoundedMap } from './bounded-map.ts';
import type { Store } from './store.ts';

/** Files with the digests of their bytes. */
export type Snapshot = ReadonlyMap<string, string>;

export const storedSnapshot = z.array(z.tuple([z.string(), z.string()]));
/** A few snapshots of a huge tree, or many of a small one. */
const FILES_IN_MEMORY = 400_000;

/** Snapshots by their own digest, so that a footprint or a session holds only that. */
export class Snapshots {
  readonly #store: Store;
  readonly #loaded = new BoundedMap<Snapshot>(FILES_IN_MEMORY, ({ size }) => size + 1);

  constructor(store: Store) {
    this.#store = store;
  }

  save(snapshot: Snapshot, id = idOf(snapshot)): string {
    if (!this.#loaded.get(id)) {
      this.#store.write('snapshots', id, [...snapshot]);
      this.#loaded.set(id, snapshot);
    }
    return id;
  }

  load(id: string): Snapshot | undefined {
    const stored = !this.#loaded.get(id) && this.#store.read('snapshots', id, storedSnapshot);
    if (stored) this.#loaded.set(id, new Map(stored));
    return this.#loaded.get(id);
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
