import { constants } from 'node:os';
import type { Output } from '@affected/claude';
import { findRoot } from '@affected/workspace';
import { RootService } from './service.ts';
import { thisCaller, type Work } from './work.ts';

export function runCommand(args: string[]): Promise<Output> {
  const cwd = process.cwd();
  return workInProcess(findRoot(cwd) ?? cwd, {
    type: 'command',
    args,
    cwd,
    ...thisCaller(),
  }) as Promise<Output>;
}

/** Does what the daemon would, and leaves no runner behind. */
export async function workInProcess(root: string, work: Work): Promise<unknown> {
  const service = new RootService(root, false);
  const interrupted = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.once(signal, () => {
      interrupted.abort();
      void service.close().finally(() => process.exit(128 + constants.signals[signal]));
    });
  }
  try {
    return await service.work(work, interrupted.signal);
  } finally {
    await service.close();
  }
}
