import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { constants, tmpdir } from 'node:os';
import { join } from 'node:path';

const pending: (() => void)[] = [];

process.on('exit', () => {
  for (const cleanUp of pending.toReversed()) {
    try {
      cleanUp();
    } catch (error) {
      console.error(`Could not clean up: ${String(error)}`);
    }
  }
});
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
  process.on(signal, () => process.exit(128 + constants.signals[signal]));
}
// The reader has gone, as after `| head`.
process.stdout.on('error', () => process.exit(128 + constants.signals.SIGPIPE));

/** Runs `cleanUp` when the script ends, also on Ctrl-C, newest first. Returns a way to call it off. */
export function onExit(cleanUp: () => void): () => void {
  pending.push(cleanUp);
  return () => {
    const index = pending.indexOf(cleanUp);
    if (index >= 0) pending.splice(index, 1);
  };
}

/** A new folder that is removed when the script ends. */
export function scratchFolder(name: string): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), `affected-${name}-`)));
  onExit(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  return folder;
}
