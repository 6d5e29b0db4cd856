import { existsSync, lstatSync, mkdirSync, readFileSync, rmdirSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { attempt, messageOf, UserError } from '@affected/core';
import { replaceFile } from '@affected/workspace';
import { refuseHuge } from '@affected/workspace/huge';

/** A file's text before and after. Undefined stands for no file. */
export interface FileChange {
  path: string;
  before: string | undefined;
  after: string | undefined;
}

export function readText(path: string): string | undefined {
  refuseHuge(path);
  try {
    if (!lstatSync(path, { throwIfNoEntry: false })) return undefined;
    // Fatal, because a byte that does not decode would not be written back.
    return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(readFileSync(path));
  } catch (error) {
    throw new UserError(`Cannot read ${path}: ${messageOf(error)}. Nothing was changed.`);
  }
}

export function planChange(
  path: string,
  edit: (text: string | undefined) => string | undefined,
): FileChange {
  const before = readText(path);
  return { path, before, after: edit(before) };
}

/** Makes all the changes or none. Modes, owners and symbolic links are kept. */
export function applyChanges(changes: FileChange[]): void {
  const made: string[] = [];
  for (const [index, { path, after }] of changes.entries()) {
    try {
      if (after !== undefined) makeFolder(dirname(path), made);
      put(path, after);
    } catch (error) {
      for (const done of changes.slice(0, index)) put(done.path, done.before);
      removeEmptyFolders(made);
      throw new UserError(`Cannot write ${path}: ${messageOf(error)}. Nothing was changed.`);
    }
  }
}

export function removeEmptyFolders(folders: string[]): void {
  for (const folder of folders) attempt(() => rmdirSync(folder));
}

/** Notes each folder that it makes, deepest first. Node's recursive form reports a read-only disk as a missing file. */
function makeFolder(path: string, made: string[]): void {
  if (existsSync(path)) return;
  makeFolder(dirname(path), made);
  mkdirSync(path);
  made.unshift(path);
}

function put(path: string, text: string | undefined): void {
  if (text === undefined) rmSync(path, { force: true });
  else replaceFile(path, text);
}
