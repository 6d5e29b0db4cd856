import childProcess, { type ChildProcess } from 'node:child_process';
import { syncBuiltinESMExports } from 'node:module';
import { wrap } from '@affected/process/recorder/access';
import { unrecorded } from '@affected/process/recorder/index';

const WORKER_ENTRY = /[\\/]vitest[\\/]dist[\\/]workers[\\/]forks\.js$/;
const MAX_SPARES = 4;

/**
 * Starting a worker and loading Vitest into it takes longer than most test files do. This starts the
 * next ones ahead of time. A spare has loaded no project code, and still serves one run only.
 */
export class SpareWorkers {
  readonly #size: number;
  #spares: ChildProcess[] = [];
  #recipe: { key: string; start: () => ChildProcess } | undefined;
  #stillNeeded = 0;

  constructor(parallelism: number) {
    this.#size = Math.min(parallelism, MAX_SPARES);
    wrap(childProcess, 'fork', (call, args) =>
      WORKER_ENTRY.test(String(args[0]))
        ? this.#take(JSON.stringify(args), () => unrecorded(call) as ChildProcess)
        : call(),
    );
    syncBuiltinESMExports();
  }

  /** During a run, no more are started than it will use, so that none competes with it for nothing. */
  expect(workers: number): void {
    this.#stillNeeded = workers;
  }

  refill(count = this.#size): void {
    while (this.#recipe && this.#spares.length < Math.min(count, this.#size)) {
      this.#spares.push(this.#recipe.start().on('error', () => {}));
    }
  }

  #take(key: string, start: () => ChildProcess): ChildProcess {
    if (this.#recipe?.key !== key) for (const spare of this.#spares.splice(0)) spare.kill();
    this.#recipe = { key, start };
    this.#spares = this.#spares.filter(({ connected }) => connected);
    const worker = this.#spares.shift() ?? start();
    this.#stillNeeded -= 1;
    setImmediate(() => this.refill(this.#stillNeeded));
    return worker;
  }
}
