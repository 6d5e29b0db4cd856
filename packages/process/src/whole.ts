import { unverified, type Ending } from '@affected/core';
import { ProcessGroup, wasKilled, type GroupOptions } from './group.ts';
import { trimToFailure } from './trim.ts';

const TEARDOWN_MS = 2000;
/** What shells and package managers exit with when a program is not installed. */
const NOT_FOUND = 127;

/** Runs a command whose exit code is its verdict. Resolves to nothing if the signal stopped it. */
export async function runWhole(
  command: readonly string[],
  options: GroupOptions,
  signal: AbortSignal,
): Promise<Ending | undefined> {
  if (signal.aborted) return undefined;
  const [program = '', ...args] = command;
  const group = new ProcessGroup(program, args, options);
  const { code, how, started } = await group.exitedOrStopped(signal, TEARDOWN_MS);
  if (signal.aborted) return undefined;

  const { output } = group;
  if (code === 0) return { status: 'passed', failures: [] };
  if (!started || code === NOT_FOUND || wasKilled(how))
    return unverified(`${program} ${how}`, output);
  const message = `${how}\n${trimToFailure(output)}`.trim();
  return { status: 'failed', failures: [{ name: command.join(' '), message }], output };
}
