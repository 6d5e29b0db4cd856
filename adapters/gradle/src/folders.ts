import { isOutside, parentOf } from '@affected/core';

/** Whether the path is one of the folders or lies in one, inside the root or not. */
export function isAmong(folders: ReadonlySet<string>, path: string): boolean {
  for (let end = path.length; end > 0; end = path.lastIndexOf('/', end - 1))
    if (folders.has(path.slice(0, end))) return true;
  return folders.has('.') && !isOutside(path);
}

/** The paths, and every folder above them. */
export function withParents(paths: Iterable<string>): Set<string> {
  const all = new Set(paths);
  for (const path of all) if (!/(^|\/)\.\.$/.test(path)) all.add(parentOf(path));
  return all;
}
