import { lstatSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { attempt } from '@affected/core';

/** What was used this recently may belong to a tool at work, or to a session that is not over. */
const IN_USE_MS = 10 * 60 * 1000;

interface Extent {
  bytes: number;
  usedMs: number;
  isFolder: boolean;
}

/**
 * Past the limit, removes the entries of these folders that were used longest ago, until a quarter
 * of it is free. An entry that is a folder goes whole, since a tool cannot use half of its cache.
 */
export function evict(folders: readonly string[], limitBytes: number): void {
  const entries = folders.flatMap(pathsIn).map((path) => ({ path, ...extentOf(path) }));
  let total = entries.reduce((sum, { bytes }) => sum + bytes, 0);
  if (total <= limitBytes) return;
  for (const { path, bytes, usedMs, isFolder } of entries.sort((a, b) => a.usedMs - b.usedMs)) {
    if (total <= limitBytes * 0.75 || Date.now() - usedMs < IN_USE_MS) break;
    // Another process may be quicker, or the disk read-only.
    attempt(() => {
      const doomed = isFolder ? `${path}.${process.pid}` : path;
      if (isFolder) renameSync(path, doomed);
      rmSync(doomed, { recursive: true });
    });
    total -= bytes;
  }
}

export function pathsIn(folder: string): string[] {
  return (attempt(() => readdirSync(folder)) ?? []).map((name) => join(folder, name));
}

function extentOf(path: string): Extent {
  const stats = attempt(() => lstatSync(path));
  if (!stats) return { bytes: 0, usedMs: 0, isFolder: false };
  const bytes = stats.blocks * 512 || stats.size;
  if (!stats.isDirectory())
    return { bytes, usedMs: Math.max(stats.atimeMs, stats.mtimeMs), isFolder: false };
  // A folder's own time of access shows only this walk.
  const extent = { bytes, usedMs: stats.mtimeMs, isFolder: true };
  for (const inner of pathsIn(path).map(extentOf)) {
    extent.bytes += inner.bytes;
    extent.usedMs = Math.max(extent.usedMs, inner.usedMs);
  }
  return extent;
}
