import { join } from 'node:path';
import { Records, Snapshots, Store, type Snapshot } from '@affected/cache';
import type { Env, Input } from '@affected/core';
import { Disk, Observer, Tree, type Mark } from '@affected/workspace';
import pLimit from 'p-limit';
import * as z from 'zod';
import { Outputs } from './outputs.ts';

/** Changes with anything that alters what a stored footprint means. */
export const CACHE_FORMAT = 'v1';

const storedHashes = z.array(
  z.tuple([z.string(), z.tuple([z.number(), z.number(), z.number(), z.number(), z.string()])]),
);

/** One worktree's disk and stored records. */
export class State {
  readonly root: string;
  readonly toolsDir: string;
  /** Locked while a test uses an outside service. */
  readonly servicesDir: string;
  readonly store: Store;
  readonly records: Records;
  readonly snapshots: Snapshots;
  readonly disk: Disk;
  readonly tree: Tree;
  readonly observer: Observer;
  readonly outputs: Outputs;
  /** A sweep can wait for git, and must not then put an older tree in place of a newer. */
  readonly #oneAtATime = pLimit(1);
  /** Until the event loop turns, no request or result can have come in that the last sweep missed. */
  #justSwept = false;
  /** For the same reason, tasks that end together share one look at an input. */
  #justTouched: { mark: Mark; paths: Map<Input, string[]> } | undefined;
  #savedHashCount = 0;
  #snapshot: { generation: number; files: Snapshot } | undefined;

  constructor(root: string, stateDir: string) {
    this.root = root;
    this.servicesDir = join(stateDir, 'services');
    this.store = new Store(join(stateDir, CACHE_FORMAT));
    this.toolsDir = this.store.toolsDir;
    this.records = new Records(this.store, root);
    this.snapshots = new Snapshots(this.store);
    this.disk = new Disk(root, new Map(this.store.read('hashes', root, storedHashes)));
    this.outputs = new Outputs(this.disk);
    this.tree = new Tree(this.disk, stateDir);
    this.observer = new Observer(this.disk, (stem) => this.tree.named(stem));
  }

  sweep(env: Env): Promise<void> {
    return this.#oneAtATime(async () => {
      if (this.#justSwept) return;
      this.#justSwept = true;
      process.nextTick(() => (this.#justSwept = false));
      await this.tree.sweep(env);
    });
  }

  /** The whole tree as of the last sweep. */
  snapshot(): Snapshot {
    if (this.#snapshot?.generation !== this.tree.generation) {
      this.#snapshot = {
        generation: this.tree.generation,
        files: this.snapshotOf([...this.tree.files]),
      };
    }
    return this.#snapshot.files;
  }

  snapshotOf(files: readonly string[]): Snapshot {
    return new Map(files.map((file) => [file, this.disk.contentOf(file)]));
  }

  /** Looks at the inputs again, and returns the paths among them that were touched since the mark. */
  touched(inputs: readonly Input[], mark: Mark): string[] {
    if (this.#justTouched?.mark !== mark) {
      this.#justTouched = { mark, paths: new Map() };
      process.nextTick(() => (this.#justTouched = undefined));
    }
    const { paths } = this.#justTouched;
    const unseen = inputs.filter((input) => !paths.has(input));
    this.disk.sweep(new Set(unseen.flatMap((input) => this.observer.pathsBehind(input))));
    for (const input of unseen) paths.set(input, this.observer.touchedSince(input, mark));
    return inputs.flatMap((input) => paths.get(input) ?? []);
  }

  /** Keeps the cache within its limit, and spares the next process the reading of every file. */
  tidy(): void {
    this.store.tidy();
    if (this.#savedHashCount === this.disk.hashCount) return;
    this.#savedHashCount = this.disk.hashCount;
    this.store.write('hashes', this.root, this.disk.hashes());
  }
}
