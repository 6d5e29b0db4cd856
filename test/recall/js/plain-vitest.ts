import { existsSync, readFileSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, relative, sep } from 'node:path';
import { z } from 'zod';
import { runTimed } from '../../support/timed-command.ts';
import type { SuiteAnswer } from '../ecosystem.ts';

const reportSchema = z.object({
  testResults: z.array(
    z.object({ name: z.string(), status: z.string(), startTime: z.number(), endTime: z.number() }),
  ),
});

/** Runs the repository's own Vitest in each folder in turn. */
export async function runPlainVitest(
  root: string,
  folders: string[],
  reportPath: string,
  limitMs: number,
): Promise<SuiteAnswer> {
  const answer: SuiteAnswer = { durationsMs: {}, failed: [], wallMs: 0 };
  for (const folder of folders) {
    const cwd = join(root, folder);
    rmSync(reportPath, { force: true });
    const reporters = ['--reporter=dot', '--reporter=json', `--outputFile.json=${reportPath}`];
    const args = [
      vitestEntry(cwd),
      'run',
      '--passWithNoTests',
      '--coverage.enabled=false',
      ...reporters,
    ];
    // CI keeps Vitest from writing snapshots into the repository.
    const outcome = await runTimed(
      { file: process.execPath, args, cwd, env: { CI: 'true' } },
      { limitMs: limitMs - answer.wallMs },
    );
    answer.wallMs += outcome.durationMs;
    if (outcome.timedOut) return { ...answer, trouble: 'timed out' };

    const results = existsSync(reportPath)
      ? reportSchema.parse(JSON.parse(readFileSync(reportPath, 'utf8'))).testResults
      : [];
    // The JSON report leaves out unhandled errors, which also fail the run.
    const origins = [...outcome.stderr.matchAll(/This error originated in "(.+?)" test file/g)];
    const failedBefore = answer.failed.length;
    for (const { name, status, startTime, endTime } of results) {
      const file = relative(root, name).split(sep).join('/');
      answer.durationsMs[file] = (answer.durationsMs[file] ?? 0) + endTime - startTime;
      if (status === 'failed' || origins.some(([, origin]) => `/${file}`.endsWith(`/${origin}`)))
        answer.failed.push(file);
    }
    if (outcome.exitCode !== 0 && answer.failed.length === failedBefore) answer.trouble = 'crashed';
  }
  // Projects can run one file several times.
  return { ...answer, failed: [...new Set(answer.failed)] };
}

function vitestEntry(folder: string): string {
  try {
    const manifest = createRequire(join(folder, 'package.json')).resolve('vitest/package.json');
    return join(dirname(manifest), 'vitest.mjs');
  } catch (cause) {
    throw new Error(`Vitest is not installed for ${folder}.`, { cause });
  }
}
