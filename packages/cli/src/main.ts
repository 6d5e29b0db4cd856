import { constants } from 'node:os';
import type { Output } from '@affected/claude';
import { serveRoot, type Service } from '@affected/daemon';
import { findRoot } from '@affected/workspace';
import { print } from './screen.ts';
import { RootService } from './service.ts';
import { thisCommand, type Work } from './work.ts';

export function serve(root: string, idleSeconds: number | undefined): Promise<void> {
  return serveRoot(root, new RootService(root, true), idleSeconds);
}

export function runCommand(args: string[]): Promise<Output> {
  const cwd = process.cwd();
  return workInProcess(findRoot(cwd) ?? cwd, thisCommand(args)) as Promise<Output>;
}

/** Does what the daemon would, and leaves no runner behind. */
export async function workInProcess(root: string, work: Work): Promise<unknown> {
  const service: Service = new RootService(root, false);
  const interrupted = new AbortController();
  let exit: Promise<never> | undefined;
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    // Runners lead their own process groups. An exit ends them by force; a signal's default would not.
    const exitNow = (): never => process.exit(128 + constants.signals[signal]);
    process.on(signal, () => {
      if (exit) exitNow();
      interrupted.abort();
      exit = service.close().then(exitNow, exitNow);
    });
  }
  try {
    return await service.work(work, interrupted.signal, print);
  } finally {
    if (!exit) await service.close();
    await exit;
  }
}
