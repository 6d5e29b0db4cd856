import { createHash } from 'node:crypto';
import {
  closeSync,
  openSync,
  readdirSync,
  readFileSync,
  readSync,
  statSync,
  type Stats,
} from 'node:fs';
import { resolve } from 'node:path';
import { childOf, digest } from '@affected/core';

export type PathType = 'file' | 'folder' | 'other' | 'absent';

/** A moment, to ask later what was touched since. */
export interface Mark {
  tick: number;
  timeMs: number;
}

/** A file's digest with the stats under which it holds. */
export type Hashed = [ino: number, size: number, mtimeMs: number, ctimeMs: number, digest: string];

export interface Listing {
  names: string[];
  /** Real folders only: links are not followed. */
  folders: Set<string>;
}

interface Entry {
  absolute: string;
  type: PathType;
  ino: number;
  size: number;
  mtimeMs: number;
  ctimeMs: number;
  digest?: string | undefined;
  listing?: Listing | undefined;
  /** It was read so soon after a write that another write could leave the same stats. */
  racy: boolean;
  /** These three are ticks, to compare with a mark's. */
  seenAt: number;
  changedAt: number;
  retypedAt: number;
}

const EMPTY: Listing = { names: [], folders: new Set() };
/** Runners make these folders for their own caches. */
const UNLISTED = new Set(['node_modules', '__pycache__', '.pytest_cache']);
const CHUNK_BYTES = 1 << 20;

/** Every path that was ever asked about, as of the last sweep. No watcher is involved. */
export class Disk {
  /** Goes up whenever a sweep finds a change. */
  generation = 0;
  /** How many files were read to be hashed. */
  hashCount = 0;
  readonly root: string;
  readonly #entries = new Map<string, Entry>();
  readonly #hashed: ReadonlyMap<string, Hashed>;
  #tick = 0;

  constructor(root: string, hashed: ReadonlyMap<string, Hashed> = new Map()) {
    this.root = root;
    this.#hashed = hashed;
  }

  typeOf(path: string): PathType {
    return this.#entry(path).type;
  }

  /** The digest of a file's bytes; for anything else, its type. */
  contentOf(path: string): string {
    const entry = this.#entry(path);
    if (entry.type !== 'file') return entry.type;
    if (entry.digest === undefined) {
      entry.racy = isRecent(entry);
      entry.digest = this.#hash(entry);
    }
    return entry.digest;
  }

  /** The same object for as long as the names stay the same. */
  listingOf(path: string): Listing {
    const entry = this.#entry(path);
    if (entry.type !== 'folder') return EMPTY;
    if (!entry.listing) {
      entry.racy = isRecent(entry);
      entry.listing = list(entry.absolute);
    }
    return entry.listing;
  }

  read(path: string): string | undefined {
    const entry = this.#entry(path);
    if (entry.type !== 'file') return undefined;
    const bytes = attempt(() => readFileSync(entry.absolute));
    return bytes && new TextDecoder().decode(bytes);
  }

  /** Looks again at these paths, or at all, and returns those that were touched. */
  sweep(paths: Iterable<string> = this.#entries.keys()): string[] {
    const touched: string[] = [];
    for (const path of paths) {
      const entry = this.#entries.get(path);
      if (entry && this.#update(path, entry)) touched.push(path);
    }
    if (touched.length > 0) this.generation += 1;
    return touched;
  }

  mark(): Mark {
    this.#tick += 1;
    return { tick: this.#tick, timeMs: Date.now() };
  }

  /** Whether a file was written since, even with the same bytes, or a folder's names changed. */
  touchedSince(path: string, mark: Mark): boolean {
    const entry = this.#entry(path);
    if (entry.changedAt >= mark.tick) return true;
    return entry.seenAt >= mark.tick && entry.ctimeMs + tickOf(entry) >= mark.timeMs;
  }

  cameOrWentSince(path: string, mark: Mark): boolean {
    const entry = this.#entry(path);
    if (entry.retypedAt >= mark.tick) return true;
    return entry.type === 'file' && entry.seenAt >= mark.tick && this.touchedSince(path, mark);
  }

  writtenAtMs(path: string): number {
    return this.#entry(path).ctimeMs;
  }

  /** The digests that a later process may trust without reading the files. */
  hashes(): [string, Hashed][] {
    return [...this.#entries].flatMap(([path, entry]): [string, Hashed][] =>
      entry.digest === undefined || entry.racy
        ? []
        : [[path, [entry.ino, entry.size, entry.mtimeMs, entry.ctimeMs, entry.digest]]],
    );
  }

  #entry(path: string): Entry {
    let entry = this.#entries.get(path);
    if (!entry) {
      const absolute = resolve(this.root, path);
      entry = {
        absolute,
        ...stateOf(stat(absolute)),
        racy: false,
        seenAt: this.#tick,
        changedAt: 0,
        retypedAt: 0,
      };
      const [ino, size, mtimeMs, ctimeMs, known] = this.#hashed.get(path) ?? [];
      if (hasStats(entry, { ino, size, mtimeMs, ctimeMs })) entry.digest = known;
      this.#entries.set(path, entry);
    }
    return entry;
  }

  #update(path: string, entry: Entry): boolean {
    const stats = stat(entry.absolute);
    const sameStats = stats ? hasStats(entry, stats) : entry.type === 'absent';
    if (sameStats && !entry.racy) return false;

    const { type, digest: before, listing } = entry;
    Object.assign(entry, stateOf(stats), { digest: undefined, listing: undefined, racy: false });
    let touched = true;
    if (entry.type !== type) entry.retypedAt = this.#tick;
    else if (type === 'file') touched = !sameStats || this.contentOf(path) !== before;
    else touched = listing !== undefined && this.#relist(path, entry, listing);
    if (touched) entry.changedAt = this.#tick;
    return touched;
  }

  #relist(path: string, entry: Entry, before: Listing): boolean {
    const now = this.listingOf(path);
    if (
      now.names.join('/') === before.names.join('/') &&
      now.folders.size === before.folders.size
    ) {
      entry.listing = before;
      return false;
    }
    // A path that is first asked about after it went must still count as touched.
    const remaining = new Set(now.names);
    for (const name of before.names.filter((old) => !remaining.has(old))) {
      const gone = this.#entry(childOf(path, name));
      gone.changedAt = gone.retypedAt = this.#tick;
    }
    return true;
  }

  #hash({ absolute, size }: Entry): string {
    this.hashCount += 1;
    const read = (): string =>
      size <= CHUNK_BYTES ? digest(readFileSync(absolute)) : hashInChunks(absolute);
    return attempt(read) ?? 'unreadable';
  }
}

type StatFields = Pick<Entry, 'ino' | 'size' | 'mtimeMs' | 'ctimeMs'>;

function hasStats(
  entry: Entry,
  stats: { [Field in keyof StatFields]: number | undefined },
): boolean {
  return (
    entry.ctimeMs === stats.ctimeMs &&
    entry.mtimeMs === stats.mtimeMs &&
    entry.size === stats.size &&
    entry.ino === stats.ino
  );
}

function stateOf(stats: Stats | undefined): StatFields & { type: PathType } {
  if (!stats) return { type: 'absent', ino: 0, size: 0, mtimeMs: 0, ctimeMs: 0 };
  const { ino, size, mtimeMs, ctimeMs } = stats;
  const type = stats.isFile() ? 'file' : stats.isDirectory() ? 'folder' : 'other';
  return { type, ino, size, mtimeMs, ctimeMs };
}

/** How far a timestamp may lag behind the write. Whole seconds betray a coarse file system. */
function tickOf({ ctimeMs }: Entry): number {
  return ctimeMs % 1000 === 0 ? 2000 : 20;
}

function isRecent(entry: Entry): boolean {
  return Date.now() <= entry.ctimeMs + tickOf(entry);
}

function stat(absolute: string): Stats | undefined {
  return attempt(() => statSync(absolute, { throwIfNoEntry: false }));
}

function list(absolute: string): Listing {
  const entries = attempt(() => readdirSync(absolute, { withFileTypes: true })) ?? [];
  return {
    names: entries
      .map(({ name }) => name)
      .filter((name) => !UNLISTED.has(name))
      .sort(),
    folders: new Set(
      entries
        .filter((entry) => entry.isDirectory() && !UNLISTED.has(entry.name))
        .map(({ name }) => name),
    ),
  };
}

function hashInChunks(absolute: string): string {
  const hash = createHash('sha256');
  const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
  const descriptor = openSync(absolute, 'r');
  try {
    for (let size; (size = readSync(descriptor, chunk)) > 0;) hash.update(chunk.subarray(0, size));
  } finally {
    closeSync(descriptor);
  }
  return digest(hash.digest());
}

/** Any path can vanish or be forbidden at any moment. */
function attempt<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
