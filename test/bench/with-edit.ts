import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { EditKind, EditSite } from './suite.ts';

// Lets a peer's file watcher hear of the edit. Every tool gets the pause, and it is not timed.
const SETTLE_MS = 100;

// Starts somewhere new, in case a tool keeps a cache outside the workspace.
let serial = Date.now() % 1e9;

/** Runs `action` while a never seen edit is on disk. */
export async function withEdit<T>(
  root: string,
  site: Pick<EditSite, 'file' | 'edit'>,
  kind: EditKind,
  action: () => Promise<T>,
): Promise<T> {
  const path = join(root, site.file);
  const original = readFileSync(path, 'utf8');
  writeFileSync(path, site.edit(original, kind, ++serial));
  try {
    await sleep(SETTLE_MS);
    return await action();
  } finally {
    writeFileSync(path, original);
  }
}
