import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { delimiter, join, relative, sep } from 'node:path';
import { z } from 'zod';
import { scratchFolder } from '../../support/on-exit.ts';
import { runTimed } from '../../support/timed-command.ts';
import type { SuiteAnswer } from '../ecosystem.ts';
import { pytestCommand } from './interpreter.ts';
import { PrivateBytecode } from './private-bytecode.ts';

const eventSchema = z.union([
  z.literal('finished'),
  z.object({ path: z.string(), failed: z.boolean(), ms: z.number() }),
]);

/** Runs the repository's own pytest once from its root, with xdist only if its config asks. */
export class PlainPytest {
  readonly #root: string;
  readonly #sourcePaths: string[];
  readonly #bytecode = new PrivateBytecode();
  readonly #reportPath = join(scratchFolder('report'), 'report.jsonl');

  constructor(root: string, trackedFiles: string[]) {
    this.#root = root;
    this.#sourcePaths = trackedFiles
      .filter((file) => file.endsWith('.py'))
      .map((file) => join(root, file));
  }

  async run(limitMs: number, baseline?: SuiteAnswer): Promise<SuiteAnswer> {
    this.#bytecode.dropChanged(this.#sourcePaths);
    writeFileSync(this.#reportPath, '');
    const command = pytestCommand(this.#root, [
      ...['--continue-on-collection-errors', '--maxfail=0', '--tb=no', '-p', 'no:cacheprovider'],
      ...['-p', 'recall_reporter', `--recall-report=${this.#reportPath}`],
    ]);
    const importPaths = [process.env.PYTHONPATH ?? [], join(import.meta.dirname, 'helpers')].flat();
    const env = {
      PYTHONPATH: importPaths.join(delimiter),
      PYTHONPYCACHEPREFIX: this.#bytecode.folder,
    };
    const outcome = await runTimed({ ...command, env }, { limitMs });

    // What follows the last line break is empty, or was cut short.
    const lines = readFileSync(this.#reportPath, 'utf8').split('\n').slice(0, -1);
    const events = lines.map((line) => eventSchema.parse(JSON.parse(line)));
    const results = events.filter((event) => event !== 'finished');
    // pytest stops before any plugin can report when one of its first conftests is broken.
    const neverStarted = events.length === 0 && outcome.stderr.includes('while loading conftest');
    if (neverStarted) results.push({ path: this.#root, failed: true, ms: 0 });

    const durationsMs: Record<string, number> = {};
    const failures = new Set<string>();
    for (const { path, failed, ms } of results) {
      const name = relative(this.#root, path).split(sep).join('/');
      if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) {
        if (failed) for (const file of this.#testFilesIn(name, baseline)) failures.add(file);
      } else {
        durationsMs[name] = (durationsMs[name] ?? 0) + ms;
        if (failed) failures.add(name);
      }
    }
    const answer = { durationsMs, failed: [...failures], wallMs: outcome.durationMs };
    if (outcome.timedOut) return { ...answer, trouble: 'timed out' };
    const ranToEnd = events.includes('finished') && outcome.exitCode === Number(failures.size > 0);
    const failedEveryFile = this.#testFilesIn('', baseline).every((file) => failures.has(file));
    return ranToEnd || (failures.size > 0 && failedEveryFile)
      ? answer
      : { ...answer, trouble: 'crashed' };
  }

  /** A folder that cannot be collected names no files, so they come from the clean run. */
  #testFilesIn(folder: string, baseline: SuiteAnswer | undefined): string[] {
    return Object.keys(baseline?.durationsMs ?? {}).filter(
      (file) =>
        (folder === '' || file.startsWith(`${folder}/`)) && existsSync(join(this.#root, file)),
    );
  }
}
