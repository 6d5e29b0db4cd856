import { randomUUID } from 'node:crypto';
import {
  accessSync,
  chmodSync,
  chownSync,
  constants,
  existsSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { attempt, messageOf } from '@affected/core';
import { realPathOf } from './root.ts';

/**
 * Writes a user's file whole or not at all, and keeps its mode, its owner and a link to it. The
 * library write-file-atomic will not do: on a disk that fills up, it puts a cut copy in place.
 */
export function replaceFile(absolute: string, text: string, isWanted = () => true): boolean {
  const path = realPathOf(absolute);
  const stats = statSync(path, { throwIfNoEntry: false });
  const draft = join(dirname(path), `.affected-${randomUUID()}.tmp`);
  try {
    writeFileSync(draft, text, { mode: stats?.mode });
    if (stats) {
      attempt(() => chownSync(draft, stats.uid, stats.gid));
      chmodSync(draft, stats.mode);
    }
    if (!isWanted()) return false;
    renameSync(draft, path);
    return true;
  } catch (error) {
    throw new Error(messageOf(error).replace(draft, path), { cause: error });
  } finally {
    if (existsSync(draft)) rmSync(draft);
  }
}

/** Replaces a file, unless it no longer holds `before`. Says whether it did. */
export function replaceIfUnchanged(absolute: string, before: Buffer, after: string): boolean {
  accessSync(absolute, constants.W_OK);
  return replaceFile(absolute, after, () => readFileSync(absolute).equals(before));
}
