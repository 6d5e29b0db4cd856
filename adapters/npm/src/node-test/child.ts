import { spawn } from 'node:child_process';
import { closeSync, mkdtempSync, openSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { linesIn, type Line } from '../processes/report.ts';

const OUTPUT_KEPT = 50_000;

export interface Finished {
  code: number | null;
  signal: string | null;
  output: string;
  lines: Line[];
}

/** Runs Node.js to its end. The report goes to a file, which unlike a pipe takes any size at once. */
export async function runNode(args: string[], abort?: AbortSignal): Promise<Finished> {
  const dir = mkdtempSync(join(tmpdir(), 'affected-'));
  const [log, report] = [join(dir, 'log'), join(dir, 'report')];
  const [logFd, reportFd] = [openSync(log, 'a'), openSync(report, 'a')];
  try {
    const child = spawn(process.execPath, args, {
      // With it set, node:test behaves as under `--test`, but keeps the reporter that it is given.
      env: { ...process.env, NODE_TEST_CONTEXT: 'affected' },
      stdio: ['ignore', logFd, logFd, reportFd],
    });
    const stop = (): void => void child.kill();
    abort?.addEventListener('abort', stop);
    const [code, signal] = await new Promise<[number | null, string | null]>((resolve, reject) => {
      child.once('error', reject).once('exit', (...how) => resolve(how));
    }).finally(() => abort?.removeEventListener('abort', stop));
    return {
      code,
      signal,
      output: stripVTControlCharacters(readFileSync(log, 'utf8').slice(-OUTPUT_KEPT)),
      lines: linesIn(readFileSync(report, 'utf8')),
    };
  } finally {
    [logFd, reportFd].forEach((fd) => closeSync(fd));
    rmSync(dir, { recursive: true, force: true });
  }
}
