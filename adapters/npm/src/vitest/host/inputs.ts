import { isAbsolute } from 'node:path';
import {
  childOf,
  isOutside,
  lineageOf,
  nameOf,
  parentOf,
  relativeTo,
  stemOf,
  type Input,
  type InputKind,
} from '@affected/core';
import { isInstalled, packageNameOf } from '../../source.ts';

/** Kernel files differ on every read and say nothing about the project. */
const UNSTABLE = /^\/(proc|sys|dev)(\/|$)/;

export function inputsFor(kind: InputKind, absolute: string, root: string): Input[] {
  if (!isAbsolute(absolute) || UNSTABLE.test(absolute)) return [];
  const path = relativeTo(root, absolute);
  // Packages linked in from a store lie at one place for all worktrees.
  return [`${kind}:${isOutside(path) && isInstalled(path) ? absolute : path}`];
}

/** What could take over an import that led to this file: `foo.js` from `foo.ts`, or either from `foo/index.ts`. */
export function rivalsOf(file: string): Input[] {
  const stem = stemOf(file);
  return nameOf(stem) === 'index' ? [`stem:${stem}`, `stem:${parentOf(file)}`] : [`stem:${stem}`];
}

/** What could satisfy an import of this path, which found nothing. */
export function candidatesFor(path: string): Input[] {
  return [path, stemOf(path), childOf(path, 'index')].map((stem): Input => `stem:${stem}`);
}

/** The manifests that could make a package's import work, which found nothing. */
export function manifestsFor(specifier: string, importer: string): Input[] {
  const manifest = `node_modules/${packageNameOf(specifier)}/package.json`;
  return lineageOf(parentOf(importer)).map((dir): Input => `file:${childOf(dir, manifest)}`);
}

export function withoutQuery(id: string): string {
  return id.replace(/\?.*$/s, '');
}
