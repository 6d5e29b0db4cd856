import { isAbsolute } from 'node:path';
import {
  childOf,
  nameOf,
  parentOf,
  relativeTo,
  stemOf,
  type Input,
  type InputKind,
} from '@affected/core';

/** Kernel files differ on every read and say nothing about the project. */
const UNSTABLE = /^\/(proc|sys|dev)(\/|$)/;

export function inputsFor(kind: InputKind, absolute: string, root: string): Input[] {
  return isAbsolute(absolute) && !UNSTABLE.test(absolute)
    ? [`${kind}:${relativeTo(root, absolute)}`]
    : [];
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

export function withoutQuery(id: string): string {
  return id.replace(/\?.*$/s, '');
}
