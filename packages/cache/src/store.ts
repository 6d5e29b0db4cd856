import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { digest, type Schema } from '@affected/core';
import writeFileAtomic from 'write-file-atomic';

/** JSON records in a folder. They are disposable: one that cannot be read or written is a miss. */
export class Store {
  readonly #dir: string;
  #written = false;

  constructor(dir: string) {
    this.#dir = dir;
  }

  read<T>(shelf: string, key: string, schema: Schema<T>): T | undefined {
    try {
      const parsed = schema.safeParse(JSON.parse(readFileSync(this.#pathOf(shelf, key), 'utf8')));
      return parsed.success ? parsed.data : undefined;
    } catch {
      return undefined;
    }
  }

  write(shelf: string, key: string, value: unknown): void {
    const path = this.#pathOf(shelf, key);
    try {
      mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
      writeFileAtomic.sync(path, JSON.stringify(value), { fsync: false });
      this.#written = true;
    } catch (error) {
      // A full or read-only disk costs the next run, not this verdict.
      if (!Object.hasOwn(error as Error, 'errno')) throw error;
    }
  }

  remove(shelf: string, key: string): void {
    const path = this.#pathOf(shelf, key);
    try {
      if (existsSync(path)) rmSync(path);
    } catch {
      // Another worktree's daemon was first.
    }
  }

  isEmpty(shelf: string): boolean {
    const dir = join(this.#dir, shelf);
    return !existsSync(dir) || readdirSync(dir).length === 0;
  }

  /** Whether someone deleted the folder, and so expects what it held to be forgotten. */
  wasDeleted(): boolean {
    return this.#written && !existsSync(this.#dir);
  }

  #pathOf(shelf: string, key: string): string {
    // In hex, since some file systems ignore letter case.
    return join(this.#dir, shelf, `${Buffer.from(digest(key), 'base64url').toString('hex')}.json`);
  }
}
