import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { Records, Snapshots, Store, type Snapshot } from '@affected/cache';
import type { Env, Input } from '@affected/core';
import { Observer, SecondSweeper, Tree, type Disk, type Mark } from '@affected/workspace';
import pLimit from 'p-limit';
import { Ledgers } from './ledgers.ts';
import { Outputs } from './outputs.ts';

/** Changes with anything that alters what a stored footprint or ledger means. */
export const CACHE_FORMAT = 'v1';

/** Below this, a thread costs more than it saves. */
const PATHS_FOR_TWO_THREADS = 5000;

/** One worktree's disk and stored records. */
export class State {
  readonly root: string;
  readonly toolsDir: string;
  /** Locked while a test uses an outside service. */
  readonly servicesDir: string;
  readonly store: Store;
  readonly records: Records;
  readonly snapshots: Snapshots;
  readonly ledgers: Ledgers;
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
  #snapshot: { generation: number; files: Snapshot } | undefined;

  constructor(root: string, stateDir: string) {
    this.root = root;
    this.servicesDir = join(stateDir, 'services');
    this.store = new Store(join(stateDir, CACHE_FORMAT));
    this.toolsDir = this.store.toolsDir;
    this.records = new Records(this.store, root);
    this.snapshots = new Snapshots(this.store);
    this.ledgers = new Ledgers(this.store, root);
    this.disk = this.ledgers.disk;
    this.outputs = new Outputs(this.disk);
    this.tree = new Tree(this.disk, stateDir, (name) => this.ledgers.named(name));
    this.observer = new Observer(this.disk, (stem) => this.tree.named(stem));
  }

  sweep(env: Env): Promise<void> {
    return this.#oneAtATime(async () => {
      if (this.#justSwept) return;
      this.#justSwept = true;
      process.nextTick(() => (this.#justSwept = false));
      if (this.disk.size >= PATHS_FOR_TWO_THREADS && availableParallelism() > 1)
        this.disk.helper ??= new SecondSweeper();
      await this.tree.sweep(env);
    });
  }

  /** The whole tree as of the last sweep. */
  snapshot(): Snapshot {
    if (this.#snapshot?.generation !== this.tree.generation) {
      this.#snapshot = {
        generation: this.tree.generation,
        files: this.snapshotOf(this.tree.files),
      };
    }
    return this.#snapshot.files;
  }

  snapshotOf(files: Iterable<string>): Snapshot {
    const snapshot = new Map<string, string>();
    for (const file of files) snapshot.set(file, this.disk.contentOf(file));
    return snapshot;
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
    this.ledgers.save((path) => this.tree.has(path));
  }
}
