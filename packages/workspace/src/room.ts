import { accessSync, constants, statfsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { attempt, unverified, type Ending, type Env } from '@affected/core';

/** A write that failed for want of room may have left this much free. */
const FULL_BELOW_BYTES = 1e6;

/**
 * A failure proves nothing while runners have nowhere to write. Their errors seldom name that
 * cause, so this asks the disks. A read-only working tree is no fault: tests can be run in one.
 */
export function withoutDiskTrouble(ending: Ending, root: string, env: Env): Ending {
  if (ending.status !== 'failed') return ending;
  const temp = env.TMPDIR || tmpdir();
  const full = [temp, root].find((folder) => !isReadOnly(folder) && isFull(folder));
  if (!full && !isReadOnly(temp)) return ending;
  const trouble = full ? `the disk of ${full} is full` : `${temp} is read-only`;
  const said = ending.failures.map(({ name, message }) => `${name}\n${message}`);
  return unverified(`it failed, but ${trouble}`, [...said, ending.output ?? ''].join('\n\n'));
}

function isReadOnly(folder: string): boolean {
  try {
    accessSync(folder, constants.W_OK);
    return false;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EROFS';
  }
}

function isFull(folder: string): boolean {
  const stats = attempt(() => statfsSync(folder));
  // Some file systems report no size at all.
  if (!stats?.blocks) return false;
  const freeBlocks = process.getuid?.() === 0 ? stats.bfree : stats.bavail;
  return freeBlocks * stats.bsize < FULL_BELOW_BYTES || (stats.files > 0 && stats.ffree === 0);
}
