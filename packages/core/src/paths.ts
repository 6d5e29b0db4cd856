import { isAbsolute, posix, relative, sep } from 'node:path';

// Paths in the model are relative to the root, with forward slashes. The root itself is '.'.

export function relativeTo(root: string, absolute: string): string {
  const path = relative(root, absolute) || '.';
  return sep === '/' ? path : path.replaceAll(sep, '/');
}

export function childOf(dir: string, name: string): string {
  return dir === '.' ? name : `${dir}/${name}`;
}

export function parentOf(path: string): string {
  const slash = path.lastIndexOf('/');
  // This runs for every file of the tree, and the usual case needs no more.
  return slash > 1 && slash < path.length - 1 ? path.slice(0, slash) : posix.dirname(path);
}

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

/** The path without its last extension. */
export function stemOf(path: string): string {
  return path.replace(/(?<=[^/])\.[^./]+$/, '');
}

export function isOutside(path: string): boolean {
  return path === '..' || path.startsWith('../') || isAbsolute(path);
}

export function isWithin(dir: string, path: string): boolean {
  return dir === '.' ? !isOutside(path) : path === dir || path.startsWith(`${dir}/`);
}

/** The path and each folder above it, ending with the root. Empty for a path outside the root. */
export function lineageOf(path: string): string[] {
  if (isOutside(path)) return [];
  const lineage = [path];
  for (let dir = path; dir !== '.';) lineage.push((dir = parentOf(dir)));
  return lineage;
}

/** A folder as people type it, such as `./apps/web/`, in the model's form. */
export function folderOf(typed: string): string {
  return posix.normalize(typed).replace(/(?<=.)\/$/, '');
}
