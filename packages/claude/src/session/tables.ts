import { appendFileSync, closeSync, openSync, readSync, statSync, unlinkSync } from 'node:fs';
import type { Store } from '@affected/cache';
import { attempt, type Schema } from '@affected/core';
import { replaceFile } from '@affected/workspace';

/** Lines that later ones have overruled may take as much room as the rest, and this much more. */
const SLACK_BYTES = 256_000;

/** One without a value deletes its key. */
type Line = [kind: string, owner: string, key: string, value?: unknown];

type Schemas<Values> = { [Kind in keyof Values]: Schema<Values[Kind]> };

/** A map that reports its changes. Its entries are in the order in which they were last changed. */
export class Table<Value> extends Map<string, Value> {
  readonly #report: (key: string, value?: Value) => void;

  constructor(report: (key: string, value?: Value) => void) {
    super();
    this.#report = report;
  }

  override set(key: string, value: Value): this {
    if (JSON.stringify(value) === JSON.stringify(this.get(key))) return this;
    this.#report(key, value);
    this.restore(key, value);
    return this;
  }

  override delete(key: string): boolean {
    if (this.has(key)) this.#report(key);
    return super.delete(key);
  }

  /** Empties it, and returns the keys that it had. */
  drain(): string[] {
    return [...this.keys()].filter((key) => this.delete(key));
  }

  /** Takes over a change that is on disk already. */
  restore(key: string, value: Value | undefined): void {
    super.delete(key);
    if (value !== undefined) super.set(key, value);
  }
}

/**
 * Tables that outlive the process, as a file with one line of JSON for each change. An event costs
 * what it changes, however large the tables are, and hooks in several processes can share them.
 * Where the file cannot be written, they last as long as the process.
 */
export class Tables<Values extends Record<string, unknown>> {
  readonly #store: Store;
  readonly #path: string;
  readonly #schemas: Schemas<Values>;
  readonly #tables = new Map<string, { kind: string; owner: string; table: Table<unknown> }>();
  readonly #unsaved: Line[] = [];
  /** Which file was read, and how far. */
  #read = { file: '', bytes: 0 };
  #compactAtBytes = SLACK_BYTES;
  /** Whether the disk has refused changes that the tables hold. */
  #isBehind = false;

  constructor(store: Store, shelf: string, key: string, schemas: Schemas<Values>) {
    this.#store = store;
    this.#path = store.pathOf(shelf, key);
    this.#schemas = schemas;
  }

  /** It may be read at any time, and changed within `update`. */
  table<Kind extends keyof Values & string>(kind: Kind, owner = ''): Table<Values[Kind]> {
    const { table } = this.#tables.getOrInsertComputed(`${kind} ${owner}`, () => ({
      kind,
      owner,
      table: new Table((key, value) => this.#unsaved.push([kind, owner, key, value])),
    }));
    return table as Table<Values[Kind]>;
  }

  /** Reads and writes in one step, since hooks can overlap. */
  update<T>(change: () => T): T {
    this.refresh();
    try {
      return change();
    } finally {
      const lines = this.#unsaved.splice(0);
      if (lines.length > 0) this.#save(lines);
    }
  }

  /** Reads what has been appended since the last time. */
  refresh(): void {
    const stats = attempt(() => statSync(this.#path, { throwIfNoEntry: false }));
    const [file, size] = stats ? [`${stats.ino} ${stats.birthtimeMs}`, stats.size] : ['', 0];
    if (file !== this.#read.file || size < this.#read.bytes) this.#startOver(file);
    if (size === this.#read.bytes) return;
    const tail = attempt(() => readPart(this.#path, this.#read.bytes, size)) ?? Buffer.alloc(0);
    const end = tail.lastIndexOf('\n') + 1;
    this.#read.bytes += end;
    for (const line of tail.toString('utf8', 0, end).split('\n'))
      if (line) attempt(() => this.#restore(JSON.parse(line) as Line));
  }

  forget(): void {
    attempt(() => unlinkSync(this.#path));
    this.#startOver('');
  }

  #startOver(file: string): void {
    for (const { table } of this.#tables.values()) table.clear();
    this.#read = { file, bytes: 0 };
  }

  #restore([kind, owner, key, value]: Line): void {
    const parsed = this.#schemas[kind]?.safeParse(value);
    if (parsed) this.table(kind, owner).restore(key, parsed.success ? parsed.data : undefined);
  }

  #save(lines: readonly Line[]): void {
    try {
      if (this.#read.file === '') this.#store.makeRoomFor(this.#path);
      appendFileSync(this.#path, this.#isBehind ? this.#wholeText() : textOf(lines));
      this.#isBehind = false;
      if (this.#read.bytes >= this.#compactAtBytes) this.#compact();
    } catch {
      this.#isBehind = true;
      // Other processes would take what it holds for the latest.
      attempt(() => {
        unlinkSync(this.#path);
        this.#read = { file: '', bytes: 0 };
      });
    }
  }

  #compact(): void {
    const text = this.#wholeText();
    this.#compactAtBytes = 2 * Buffer.byteLength(text) + SLACK_BYTES;
    if (this.#read.bytes >= this.#compactAtBytes) replaceFile(this.#path, text);
  }

  #wholeText(): string {
    return textOf(
      [...this.#tables.values()].flatMap(({ kind, owner, table }) =>
        [...table].map(([key, value]): Line => [kind, owner, key, value]),
      ),
    );
  }
}

/** It starts on a new line, since a full disk may have cut the last one short. */
function textOf(lines: readonly Line[]): string {
  return `\n${lines.map((line) => JSON.stringify(line)).join('\n')}\n`;
}

function readPart(path: string, start: number, end: number): Buffer {
  const bytes = Buffer.allocUnsafe(end - start);
  const descriptor = openSync(path, 'r');
  try {
    return bytes.subarray(0, readSync(descriptor, bytes, 0, bytes.length, start));
  } finally {
    closeSync(descriptor);
  }
}
