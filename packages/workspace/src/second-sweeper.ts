import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { SharedStamps, type Stamp } from './stats.ts';

/** One sweep, as the second thread is told of it. */
export interface Round {
  round: number;
  /** The paths that are new since the round before. */
  added: string[];
  stamps: SharedArrayBuffer;
  /** How far the first thread has come. */
  position: Int32Array;
}

/**
 * A thread that sweeps from the last path toward the first, to meet the main one halfway. Nobody
 * waits for it: a path that it has not confirmed, the main thread looks at itself.
 */
export class SecondSweeper {
  readonly #worker = new Worker(join(import.meta.dirname, 'sweeper.cjs'), {
    execArgv: [],
    resourceLimits: { maxYoungGenerationSizeMb: 2 },
  }).on('error', () => {});
  readonly #position = new Int32Array(new SharedArrayBuffer(4));
  #stamps = SharedStamps.withRoomFor(0);
  #told = 0;
  #round = 0;

  constructor() {
    this.#worker.unref();
  }

  /** Paths are only ever added to the list. */
  begin(paths: readonly { absolute: string }[]): void {
    if (this.#stamps.capacity < paths.length)
      this.#stamps = SharedStamps.withRoomFor(2 * paths.length);
    Atomics.store(this.#position, 0, 0);
    this.#worker.postMessage({
      round: (this.#round += 1),
      added: paths.slice(this.#told).map(({ absolute }) => absolute),
      stamps: this.#stamps.buffer,
      position: this.#position,
    } satisfies Round);
    this.#told = paths.length;
  }

  /** Whether it has seen this stamp since `begin`. To be asked of each path in turn. */
  confirms(index: number, stamp: Stamp): boolean {
    this.#position[0] = index;
    return this.#stamps.has(index, this.#round, stamp);
  }

  close(): void {
    void this.#worker.terminate();
  }
}
