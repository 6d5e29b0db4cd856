import { cpSync, existsSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '../../support/on-exit.ts';
import type { Outcome } from '../../support/timed-command.ts';
import { measure, type Sample } from '../measure.ts';
import { expectSelection, TESTMON, testmonCommand } from '../testmon.ts';
import { expectVerdict, FULL_RUN_LIMIT_MS, type Check, type Contender } from './contender.ts';

/** Starts every sample from a copy of the database of the unedited tree. */
export class KeptTestmon implements Contender {
  readonly name: string = TESTMON;
  readonly #root: string;
  readonly #kept: string;
  readonly #working = join(scratchFolder('testmon'), 'data');

  constructor(root: string, keptFolder: string) {
    this.#root = root;
    this.#kept = keptFolder;
  }

  /** Resolves to its first full run, unless a kept database made that needless. */
  async learn(reuse: boolean): Promise<Sample | undefined> {
    const isKept = reuse && existsSync(this.#kept);
    if (isKept) await this.settle();
    else mkdirSync(this.#working);
    // With a kept database this only catches up with changed packages.
    const first = expectVerdict(await this.#run(FULL_RUN_LIMIT_MS), TESTMON);
    // Renamed last, so that an interrupted copy is never reused.
    replaceFolder(`${this.#kept}.partial`, this.#working);
    rmSync(this.#kept, { recursive: true, force: true });
    renameSync(`${this.#kept}.partial`, this.#kept);
    return isKept ? undefined : first;
  }

  settle(): Promise<void> {
    replaceFolder(this.#working, this.#kept);
    return Promise.resolve();
  }

  async check(limitMs: number): Promise<Check> {
    const outcome = await this.#run(limitMs);
    expectSelection(outcome);
    const summary = outcome.stdout.trimEnd().split('\n').at(-1) ?? '';
    return { ...outcome, summary: summary.replace(/^=+ | in [\d.]+s.*$/g, '') };
  }

  #run(limitMs: number): Promise<Outcome & Sample> {
    const env = { TESTMON_DATAFILE: join(this.#working, 'testmondata') };
    return measure({ ...testmonCommand(this.#root), env }, [], limitMs);
  }
}

function replaceFolder(target: string, source: string): void {
  rmSync(target, { recursive: true, force: true });
  cpSync(source, target, { recursive: true });
}
