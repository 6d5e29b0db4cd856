import { readdirSync, type Stats } from 'node:fs';
import { resolve } from 'node:path';
import { attempt, childOf, digestOf, isOutside } from '@affected/core';
import { digestOfFile, textOfFile } from './reading.ts';
import type { SecondSweeper } from './second-sweeper.ts';
import { ABSENT, isSameStamp, stat, type Stamp } from './stats.ts';

export type PathType = 'file' | 'folder' | 'other' | 'absent';

/** A moment, to ask later what was touched since. */
export interface Mark {
  tick: number;
  timeMs: number;
}

/** A file's digest or a folder's names, with the stats under which they hold. */
export type Hashed = [
  path: string,
  content: string,
  ino: number,
  size: number,
  mtimeMs: number,
  ctimeMs: number,
];

export interface Listing {
  names: string[];
  /** Real folders only: links are not followed. */
  folders: Set<string>;
}

interface Entry extends Stamp {
  path: string;
  absolute: string;
  type: PathType;
  digest: string | undefined;
  listing: Listing | undefined;
  /** The reading failed, or came so soon after a write that another could leave the same stats. */
  racy: boolean;
  /** These three are ticks, to compare with a mark's. */
  seenAt: number;
  changedAt: number;
  retypedAt: number;
  /** The disk's generation after the sweep that last found it touched. */
  generation: number;
}

const EMPTY: Listing = { names: [], folders: new Set() };
/** Runners make these folders for their own caches. */
const UNLISTED = new Set(['node_modules', '__pycache__', '.pytest_cache']);
const HASH_LIMIT_BYTES = 256e6;

/** Every path that was ever asked about, as of the last sweep. No watcher is involved. */
export class Disk {
  /** Goes up whenever a sweep finds a change. */
  generation = 0;
  /** How many files and folders were read. */
  readCount = 0;
  /** Halves a full sweep. */
  helper: SecondSweeper | undefined;
  readonly root: string;
  readonly #entries = new Map<string, Entry>();
  readonly #inOrder: Entry[] = [];
  readonly #hashed = new Map<string, Hashed>();
  #tick = 0;
  /** The last generation in which a path came or went. */
  #reshapedIn = 0;

  constructor(root: string, hashed: readonly Hashed[] = []) {
    this.root = root;
    for (const row of hashed) this.#hashed.set(row[0], row);
  }

  typeOf(path: string): PathType {
    return this.#entry(path).type;
  }

  /** The digest of a file's bytes; for anything else, its type. */
  contentOf(path: string): string {
    const entry = this.#entry(path);
    if (entry.type !== 'file') return entry.type;
    if (entry.digest === undefined) {
      entry.racy = isAsNewAs(entry, Date.now());
      const digest = this.#hash(entry);
      entry.racy ||= digest === undefined;
      entry.digest = digest ?? 'unreadable';
    }
    return entry.digest;
  }

  /** The same object for as long as the names stay the same. */
  listingOf(path: string): Listing {
    const entry = this.#entry(path);
    if (entry.type !== 'folder') return EMPTY;
    if (!entry.listing) {
      entry.racy = isAsNewAs(entry, Date.now());
      const listing = attempt(() => list(entry.absolute));
      entry.racy ||= !listing;
      entry.listing = listing ?? EMPTY;
      this.readCount += 1;
    }
    return entry.listing;
  }

  read(path: string): string | undefined {
    const entry = this.#entry(path);
    if (entry.type !== 'file') return undefined;
    return attempt(() => textOfFile(entry.absolute, entry.size));
  }

  /** Whether a text from `read` is of the bytes that the last sweep saw. Its size mostly spares a stat. */
  isAsSwept(path: string, text: string | undefined): boolean {
    const entry = this.#entry(path);
    if (text === undefined) return entry.type !== 'file';
    return (
      Buffer.byteLength(text) === entry.size || isSameStamp(entry, stat(entry.absolute) ?? ABSENT)
    );
  }

  /** Looks again at these paths, or at all, and returns those that were touched. */
  sweep(paths?: Iterable<string>): string[] {
    const helper = paths ? undefined : this.helper;
    helper?.begin(this.#inOrder);
    const entries = paths
      ? [...paths].flatMap((path) => this.#entries.get(path) ?? [])
      : this.#inOrder;
    const touched = entries.filter(
      (entry, index) => (!helper?.confirms(index, entry) || entry.racy) && this.#update(entry),
    );
    if (touched.length > 0) this.generation += 1;
    for (const entry of touched) entry.generation = this.generation;
    return touched.map(({ path }) => path);
  }

  mark(): Mark {
    this.#tick += 1;
    return { tick: this.#tick, timeMs: Date.now() };
  }

  /** Whether a file was written since, even with the same bytes, or a folder's names changed. */
  touchedSince(path: string, mark: Mark): boolean {
    return isTouchedSince(this.#entry(path), mark);
  }

  allTouchedSince(mark: Mark): string[] {
    return this.#inOrder.filter((entry) => isTouchedSince(entry, mark)).map(({ path }) => path);
  }

  /** Whether the last sweep found a file or folder below the root that may be as new as this. */
  hasWritesSince(timeMs: number): boolean {
    return this.#inOrder.some((entry) => isAsNewAs(entry, timeMs) && !isOutside(entry.path));
  }

  /** The files that were written after a generation, or nothing if any path also came or went. */
  rewrittenAfter(generation: number): string[] | undefined {
    if (this.#reshapedIn > generation) return undefined;
    return this.#inOrder.filter((entry) => entry.generation > generation).map(({ path }) => path);
  }

  cameOrWentSince(path: string, mark: Mark): boolean {
    const entry = this.#entry(path);
    if (entry.retypedAt >= mark.tick) return true;
    return entry.type === 'file' && entry.seenAt >= mark.tick && this.touchedSince(path, mark);
  }

  writtenAtMs(path: string): number {
    return this.#entry(path).ctimeMs;
  }

  /** What a later process may trust without reading the files and folders. */
  hashes(): Hashed[] {
    return this.#inOrder.flatMap(
      ({ path, ino, size, mtimeMs, ctimeMs, digest, listing, racy }): Hashed[] => {
        const content = listing ? textOf(listing) : digest;
        return content === undefined || racy ? [] : [[path, content, ino, size, mtimeMs, ctimeMs]];
      },
    );
  }

  get size(): number {
    return this.#entries.size;
  }

  #entry(path: string): Entry {
    return this.#entries.get(path) ?? this.#add(path);
  }

  #add(path: string): Entry {
    const absolute = isOutside(path) ? resolve(this.root, path) : `${this.root}/${path}`;
    const stats = stat(absolute);
    const { ino, size, mtimeMs, ctimeMs } = stats ?? ABSENT;
    const type = typeOf(stats);
    const kept = this.#hashed.get(path);
    if (kept) this.#hashed.delete(path);
    const holds =
      kept?.[2] === ino && kept[3] === size && kept[4] === mtimeMs && kept[5] === ctimeMs;
    const entry: Entry = {
      path,
      absolute,
      type,
      ino,
      size,
      mtimeMs,
      ctimeMs,
      digest: holds && type === 'file' ? kept[1] : undefined,
      listing: holds && type === 'folder' ? listingFrom(kept[1]) : undefined,
      racy: false,
      seenAt: this.#tick,
      changedAt: 0,
      retypedAt: 0,
      generation: 0,
    };
    this.#entries.set(path, entry);
    this.#inOrder.push(entry);
    return entry;
  }

  #update(entry: Entry): boolean {
    const stats = stat(entry.absolute);
    const sameStats = isSameStamp(entry, stats ?? ABSENT);
    if (sameStats && !entry.racy) return false;

    const { path, type, digest: before, listing } = entry;
    const { ino, size, mtimeMs, ctimeMs } = stats ?? ABSENT;
    Object.assign(entry, { type: typeOf(stats), ino, size, mtimeMs, ctimeMs, racy: false });
    entry.digest = entry.listing = undefined;
    let touched = true;
    if (entry.type !== type) entry.retypedAt = this.#tick;
    else if (type === 'file') touched = !sameStats || this.contentOf(path) !== before;
    else touched = listing !== undefined && this.#relist(path, entry, listing);
    if (touched) entry.changedAt = this.#tick;
    if (touched && (type !== 'file' || entry.type !== type)) this.#reshapedIn = this.generation + 1;
    return touched;
  }

  #relist(path: string, entry: Entry, before: Listing): boolean {
    const now = this.listingOf(path);
    if (textOf(now) === textOf(before)) {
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

  #hash({ absolute, ino, size, mtimeMs, ctimeMs, racy }: Entry): string | undefined {
    this.readCount += 1;
    // Its stats stand for its bytes, once they are too old for a write to leave them the same.
    if (size > HASH_LIMIT_BYTES)
      return digestOf([ino, size, mtimeMs, ctimeMs, racy && Math.random()]);
    return attempt(() => digestOfFile(absolute, size));
  }
}

function typeOf(stats: Stats | undefined): PathType {
  if (!stats) return 'absent';
  return stats.isFile() ? 'file' : stats.isDirectory() ? 'folder' : 'other';
}

function isTouchedSince(entry: Entry, { tick, timeMs }: Mark): boolean {
  return entry.changedAt >= tick || (entry.seenAt >= tick && isAsNewAs(entry, timeMs));
}

/** A timestamp lags behind the write. Whole seconds betray a coarse file system. */
function isAsNewAs({ ctimeMs }: Entry, timeMs: number): boolean {
  return ctimeMs + (ctimeMs % 1000 === 0 ? 2000 : 20) >= timeMs;
}

function textOf({ names, folders }: Listing): string {
  return `${names.join('/')}\0${[...folders].sort().join('/')}`;
}

function listingFrom(content: string): Listing {
  const [names = [], folders] = content.split('\0').map((part) => (part ? part.split('/') : []));
  return { names, folders: new Set(folders) };
}

function list(absolute: string): Listing {
  const listing: Listing = { names: [], folders: new Set() };
  for (const entry of readdirSync(absolute, { withFileTypes: true })) {
    if (UNLISTED.has(entry.name)) continue;
    listing.names.push(entry.name);
    if (entry.isDirectory()) listing.folders.add(entry.name);
  }
  listing.names.sort();
  return listing;
}
