import childProcess, { type ChildProcess } from 'node:child_process';
import { syncBuiltinESMExports } from 'node:module';
import { before, wrap } from '@affected/process/recorder/access';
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
  /** Those of this run, by test file. */
  readonly #busy = new Map<string, ChildProcess>();

  constructor(wanted: number) {
    this.#size = Math.min(wanted, MAX_SPARES);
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
    this.#busy.clear();
  }

  /** The signal with which something outside, such as a shortage of memory, ended a file's worker. */
  readonly outsideSignalFor = (path: string): string | undefined => {
    const { signalCode, killed } = this.#busy.get(path) ?? {};
    return !killed && signalCode && /^SIG(KILL|TERM|HUP|INT)$/.test(signalCode)
      ? signalCode
      : undefined;
  };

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
    before(worker, 'send', ([message]) => {
      const { context } = Object(message) as { context?: { files?: { filepath: string }[] } };
      for (const { filepath } of context?.files ?? []) this.#busy.set(filepath, worker);
    });
    this.#stillNeeded -= 1;
    setImmediate(() => this.refill(this.#stillNeeded));
    return worker;
  }
}
