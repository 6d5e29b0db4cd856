import { existsSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { withFault } from '../../recall/plant.ts';
import { tasksRun } from '../../recall/report.ts';
import { AffectedClient, parseVerdict } from '../../support/affected-client.ts';
import type { Command, Outcome } from '../../support/timed-command.ts';
import { daemonPids } from '../bench.ts';
import { measure, type Sample } from '../measure.ts';
import { expectVerdict, FULL_RUN_LIMIT_MS, type Check, type Contender } from './contender.ts';
import type { HarmlessEdits } from './edits.ts';

// The peer runs only tests, so a formatter or linter that the repository configures is left out.
const RUN = ['run', '--json', '-t', 'test'];

/** `affected` with a cache that outlives the benchmark. */
export class KeptAffected extends AffectedClient implements Contender {
  readonly name: string = 'affected run';
  readonly #kept: string;
  readonly #stamp: string;
  readonly #edits: HarmlessEdits;
  #isWarm = false;

  constructor(root: string, keptFolder: string, edits: HarmlessEdits) {
    super(root);
    this.#kept = keptFolder;
    this.#stamp = `${keptFolder}.complete`;
    this.#edits = edits;
  }

  /** Whether the kept cache has seen a whole run. */
  get hasLearnt(): boolean {
    return existsSync(this.#stamp) && existsSync(this.#kept);
  }

  override command(args: string[]): Command {
    return { ...super.command(args), env: { AFFECTED_CACHE_DIR: this.#kept } };
  }

  /** With no daemon and an empty cache. */
  async firstRun(): Promise<Sample> {
    await this.stopDaemon();
    for (const path of [this.#stamp, this.#kept]) rmSync(path, { recursive: true, force: true });
    const sample = await this.#runAll();
    writeFileSync(this.#stamp, '');
    return sample;
  }

  async settle(): Promise<void> {
    const { tasks } = parseVerdict(await this.#runAll());
    if (this.#isWarm) return;
    // A new daemon that finds everything cached has not started a runner yet.
    const size = (file: string): number => statSync(join(this.root, file)).size;
    const [smallest] = tasks
      .flatMap(({ file, status }) => (status === 'passed' && file?.endsWith('.py') ? [file] : []))
      .sort((a, b) => size(a) - size(b));
    if (smallest === undefined) throw new Error('affected passed no Python test file.');
    await withFault(this.root, this.#edits.atEndOf(smallest), () => this.check(FULL_RUN_LIMIT_MS));
    this.#isWarm = true;
    await this.#runAll();
  }

  /** Like testmon, we are not told which file changed. */
  async check(limitMs: number): Promise<Check> {
    const outcome = await measure(this.command(RUN), await daemonPids(this), limitMs);
    if (!outcome.timedOut)
      return { ...outcome, summary: `${tasksRun(parseVerdict(outcome)).length} files run` };
    // The daemon would go on with the run, and slow the peer's sample.
    await this.stopDaemon();
    this.#isWarm = false;
    return { ...outcome, summary: '' };
  }

  async #runAll(): Promise<Outcome & Sample> {
    const outcome = await measure(this.command([...RUN, '--all']), [], FULL_RUN_LIMIT_MS);
    return expectVerdict(outcome, 'affected run --all');
  }
}
