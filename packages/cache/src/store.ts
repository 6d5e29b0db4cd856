import {
  existsSync,
  mkdirSync,
  readFileSync,
  renameSync,
  statSync,
  unlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { attempt, digest, type Schema } from '@affected/core';
import { BoundedMap } from './bounded-map.ts';
import { evict, pathsIn } from './evict.ts';

const LIMIT_BYTES = 1e9;
const MEASURE_EVERY_MS = 60 * 60 * 1000;
const UNSAVED_CHARACTERS = 50e6;

/** JSON records in a folder. They are disposable: one that cannot be read is a miss. */
export class Store {
  /** For the caches of other tools, as `<tool>/<entry>`. They count toward the limit. */
  readonly toolsDir: string;
  readonly #dir: string;
  /** By path, what a full or read-only disk has refused. A session must not lose its notes to that. */
  readonly #unsaved = new BoundedMap<string>(UNSAVED_CHARACTERS, (text) => text.length);
  #hasWritten = false;
  #bytesSinceMeasured = 0;

  constructor(dir: string) {
    this.#dir = dir;
    this.toolsDir = `${dir}-tools`;
  }

  read<T>(shelf: string, key: string, schema: Schema<T>): T | undefined {
    const text = this.readText(shelf, key);
    const parsed = text === undefined ? text : attempt(() => schema.safeParse(JSON.parse(text)));
    return parsed?.success ? parsed.data : undefined;
  }

  write(shelf: string, key: string, value: unknown): void {
    this.writeText(shelf, key, JSON.stringify(value));
  }

  readText(shelf: string, key: string): string | undefined {
    const path = this.pathOf(shelf, key);
    return this.#unsaved.get(path) ?? attempt(() => readFileSync(path, 'utf8'));
  }

  writeText(shelf: string, key: string, text: string): void {
    this.#save(this.pathOf(shelf, key), text);
  }

  remove(shelf: string, key: string): void {
    this.#discard(this.pathOf(shelf, key));
  }

  isEmpty(shelf: string): boolean {
    const dir = join(this.#dir, shelf);
    return (
      pathsIn(dir).length === 0 && this.#unsaved.entries().every(([path]) => dirname(path) !== dir)
    );
  }

  /** Keeps the folder within its limit, and saves what the disk refused before. */
  tidy(limitBytes = LIMIT_BYTES): void {
    if (this.wasDeleted()) return;
    if (this.#hasWritten && this.#isDueToBeMeasured(limitBytes)) {
      evict([this.#dir, this.toolsDir].flatMap(pathsIn), limitBytes);
      this.#bytesSinceMeasured = 0;
      this.write('measured', '', true);
    }
    for (const [path, text] of this.#unsaved.entries()) this.#save(path, text);
  }

  /** Whether someone deleted the folder, and so expects what it held to be forgotten. */
  wasDeleted(): boolean {
    return this.#hasWritten && !existsSync(this.#dir);
  }

  pathOf(shelf: string, key: string): string {
    // In hex, since some file systems ignore letter case.
    return join(this.#dir, shelf, `${Buffer.from(digest(key), 'base64url').toString('hex')}.json`);
  }

  /** Makes a record's folder. Throws rather than bring back a repository that was deleted. */
  makeRoomFor(path: string): void {
    if (existsSync(dirname(path))) return;
    const gitDir = /^.*[\\/]\.git(?=[\\/])/.exec(this.#dir)?.[0];
    if (gitDir) statSync(gitDir);
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  }

  #isDueToBeMeasured(limitBytes: number): boolean {
    const measuredMs = attempt(() => statSync(this.pathOf('measured', '')).mtimeMs) ?? 0;
    return this.#bytesSinceMeasured > limitBytes / 10 || Date.now() - measuredMs > MEASURE_EVERY_MS;
  }

  #save(path: string, text: string): void {
    const draft = `${path}.${process.pid}`;
    try {
      this.makeRoomFor(path);
      writeFileSync(draft, text);
      renameSync(draft, path);
      this.#unsaved.delete(path);
      this.#hasWritten = true;
      this.#bytesSinceMeasured += text.length;
    } catch {
      this.#discard(draft);
      // Other processes would take the record before it for the latest.
      this.#discard(path);
      this.#unsaved.set(path, text);
    }
  }

  #discard(path: string): void {
    this.#unsaved.delete(path);
    attempt(() => existsSync(path) && unlinkSync(path));
  }
}
