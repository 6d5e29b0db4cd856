import { lstatSync, mkdirSync, readFileSync, rmdirSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { UserError } from '@affected/core';
import writeFileAtomic from 'write-file-atomic';

/** A file's text before and after. Undefined stands for no file. */
export interface FileChange {
  path: string;
  before: string | undefined;
  after: string | undefined;
}

export function readText(path: string): string | undefined {
  try {
    if (!lstatSync(path, { throwIfNoEntry: false })) return undefined;
    // Fatal, because a byte that does not decode would not be written back.
    return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(readFileSync(path));
  } catch (error) {
    throw new UserError(`Cannot read ${path}: ${(error as Error).message}. Nothing was changed.`);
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
  for (const [index, { path, after }] of changes.entries()) {
    try {
      put(path, after);
    } catch (error) {
      for (const done of changes.slice(0, index)) put(done.path, done.before);
      throw new UserError(
        `Cannot write ${path}: ${(error as Error).message}. Nothing was changed.`,
      );
    }
  }
}

export function removeEmptyFolders(folders: string[]): void {
  for (const folder of folders) {
    try {
      rmdirSync(folder);
    } catch {
      // In use, or already gone.
    }
  }
}

function put(path: string, text: string | undefined): void {
  if (text === undefined) {
    rmSync(path, { force: true });
  } else {
    mkdirSync(dirname(path), { recursive: true });
    writeFileAtomic.sync(path, text);
  }
}
