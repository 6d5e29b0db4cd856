import { lstatSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { attempt } from '@affected/core';
import { runtimeDir } from './address.ts';

/** As long as Claude Code keeps a session that could be resumed. */
const KEPT_MS = 30 * 24 * 3600 * 1000;

/** Removes the notes of old sessions, and what killed daemons left, from the folder of the sockets. */
export function clearLeftovers(dir = runtimeDir()): void {
  if (!dir) return;
  // A pause lasts until the user ends it.
  for (const name of readdirSync(dir).filter((one) => !one.endsWith('.paused'))) {
    const path = join(dir, name);
    attempt(
      () => Date.now() - lstatSync(path).mtimeMs > KEPT_MS && rmSync(path, { recursive: true }),
    );
  }
}
