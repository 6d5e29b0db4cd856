import { statSync } from 'node:fs';
import { join } from 'node:path';
import type { WorkspaceView } from '@affected/core';
import * as z from 'zod';
import { isSource, isTestFile } from '../source.ts';
import type { Build } from './build.ts';
import { pathsUnder } from './incremental.ts';
import type { Layout } from './outputs.ts';

/**
 * A root's script is only presumed to build the members that have no build. After it passed, this
 * names a member whose output is older than its source, unless the script was ever seen to write there.
 */
export function neglectBy(
  view: WorkspaceView,
  build: Build,
  startedMs: number,
): string | undefined {
  const members = build.serves.filter(({ pkg }) => pkg !== build.pkg);
  if (members.length === 0) return undefined;
  const key = `built by ${build.key} ${view.root}`;
  const proven = new Set(view.notes.read(key, z.array(z.string())));
  const newest = (paths: string[]): number =>
    paths
      .map((path) => statSync(join(view.root, path), { throwIfNoEntry: false })?.ctimeMs ?? 0)
      .reduce((a, b) => Math.max(a, b), 0);
  const isNeglected = ({ pkg, files, declared }: Layout): boolean => {
    if (proven.has(pkg.module.dir)) return false;
    const builtMs = newest(declared.flatMap((path) => pathsUnder(view, path)));
    if (builtMs >= startedMs) proven.add(pkg.module.dir);
    const sources = files.filter((file) => isSource(file) && !isTestFile(file));
    return builtMs > 0 && builtMs < startedMs && builtMs < newest(sources);
  };
  const [neglected] = members.filter(isNeglected);
  view.notes.write(key, [...proven]);
  return (
    neglected &&
    `the root's build left the output of ${neglected.pkg.module.name} older than its source; give that package a "build" script`
  );
}
