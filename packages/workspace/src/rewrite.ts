import { randomUUID } from 'node:crypto';
import {
  accessSync,
  chmodSync,
  constants,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';

/** Replaces a file in one step, unless it no longer holds `before`. Says whether it did. */
export function replaceIfUnchanged(absolute: string, before: Buffer, after: string): boolean {
  accessSync(absolute, constants.W_OK);
  const draft = join(dirname(absolute), `.affected-${randomUUID()}.tmp`);
  try {
    writeFileSync(draft, after);
    chmodSync(draft, statSync(absolute).mode);
    if (!readFileSync(absolute).equals(before)) return false;
    renameSync(draft, absolute);
    return true;
  } finally {
    rmSync(draft, { force: true });
  }
}
