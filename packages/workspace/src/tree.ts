import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { childOf, digest, isWithin, nameOf, relativeTo, stemOf, type Env } from '@affected/core';
import ignore, { type Ignore } from 'ignore';
import type { Disk, Listing } from './disk.ts';
import { trackedButIgnored } from './git.ts';
import type { Ledger } from './ledger.ts';
import { commonDirOf, gitDirOf } from './root.ts';

/** The ignore rules in force in a folder: its own, then those above. */
interface Rules {
  dir: string;
  /** A digest of these rules and those above. */
  source: string;
  matcher: Ignore;
  above: Rules | undefined;
}

interface Folder {
  listing: Listing;
  rules: Rules | undefined;
  files: string[];
  folders: string[];
}

/** Gradle's own state is never the project's, whatever .gitignore says. */
const NEVER_LISTED = ['.git', '.gradle', '.kotlin'];

/** The files that make up the project: those that git does not ignore, outside nested repositories. */
export class Tree {
  files: ReadonlySet<string> = new Set();
  /** A digest of the files' names. */
  layout = '';
  /** The disk's generation at the last full sweep. */
  generation = -1;
  readonly #disk: Disk;
  readonly #stateDir: string;
  /** The names that each folder's rules ignore. Matching them is most of a first walk. */
  readonly #ignored: Ledger;
  readonly #tracked: Ledger;
  readonly #gitFiles: { index: string; exclude: string } | undefined;
  readonly #rules = new Map<string, Rules>();
  #folders = new Map<string, Folder>();
  #lastTracked: string[] = [];
  #byStem: Map<string, string[]> | undefined;

  constructor(disk: Disk, stateDir: string, ledgerFor: (name: string) => Ledger) {
    this.#ignored = ledgerFor('ignored');
    this.#tracked = ledgerFor('tracked');
    this.#disk = disk;
    this.#stateDir = relativeTo(disk.root, stateDir);
    const [gitDir, commonDir] = [gitDirOf(disk.root), commonDirOf(disk.root)];
    this.#gitFiles =
      gitDir && commonDir
        ? { index: join(gitDir, 'index'), exclude: join(commonDir, 'info', 'exclude') }
        : undefined;
  }

  get folders(): string[] {
    return [...this.#folders.keys()];
  }

  async sweep(env: Env): Promise<void> {
    this.#disk.sweep();
    if (this.generation === this.#disk.generation) return;
    const generation = this.#disk.generation;

    const folders = new Map<string, Folder>();
    this.#walk(
      '.',
      this.#gitFiles && this.#rulesIn(this.#gitFiles.exclude, '.', undefined),
      folders,
    );
    const sameFolders =
      folders.size === this.#folders.size &&
      [...folders].every(([dir, folder]) => this.#folders.get(dir) === folder);
    const tracked = await this.#trackedFiles(env);
    this.#folders = folders;
    this.generation = generation;
    if (sameFolders && isDeepStrictEqual(tracked, this.#lastTracked) && this.layout) return;
    this.#lastTracked = tracked;

    const files = new Set<string>();
    for (const folder of folders.values()) for (const file of folder.files) files.add(file);
    for (const file of tracked) files.add(file);
    // Only a path that the disk knows is swept.
    for (const file of files) this.#disk.typeOf(file);
    const layout = digest([...files].join('\0'));
    if (layout === this.layout) return;
    this.files = files;
    this.layout = layout;
    this.#byStem = undefined;
  }

  has(path: string): boolean {
    return this.files.has(path) || this.#folders.has(path);
  }

  /** The files and folders with this name, extension aside. */
  named(stem: string): string[] {
    if (!this.#byStem) {
      this.#byStem = new Map();
      for (const path of [...this.files, ...this.#folders.keys()])
        this.#byStem.getOrInsert(stemOf(nameOf(path)), []).push(path);
    }
    return this.#byStem.get(stem) ?? [];
  }

  #walk(dir: string, above: Rules | undefined, found: Map<string, Folder>): void {
    const listing = this.#disk.listingOf(dir);
    if (dir !== '.' && listing.names.includes('.git') && !this.#isSubmodule(dir)) return;
    // A virtual environment, which people often leave out of .gitignore.
    if (dir !== '.' && listing.names.includes('pyvenv.cfg')) return;
    const rules = listing.names.includes('.gitignore')
      ? this.#rulesIn(childOf(dir, '.gitignore'), dir, above)
      : above;
    let folder = this.#folders.get(dir);
    if (folder?.listing !== listing || folder.rules !== rules) {
      folder = this.#sift(dir, listing, rules);
    }
    found.set(dir, folder);
    for (const child of folder.folders) this.#walk(child, rules, found);
  }

  #sift(dir: string, listing: Listing, rules: Rules | undefined): Folder {
    const { names, folders } = listing;
    const stamp = digest([rules?.source, ...names, '', ...folders].join('/'));
    const ignored = new Set(
      this.#ignored.get(dir, stamp) ??
        this.#ignored.put(
          dir,
          stamp,
          names.filter((name) =>
            isIgnored(rules, childOf(dir, folders.has(name) ? `${name}/` : name)),
          ),
        ),
    );
    const folder: Folder = { listing, rules, files: [], folders: [] };
    for (const name of names) {
      const path = childOf(dir, name);
      if (ignored.has(name) || NEVER_LISTED.includes(name) || path === this.#stateDir) continue;
      (folders.has(name) ? folder.folders : folder.files).push(path);
    }
    return folder;
  }

  #rulesIn(file: string, dir: string, above: Rules | undefined): Rules {
    const source = digest([above?.source, dir, this.#disk.contentOf(file)].join());
    let rules = this.#rules.get(file);
    if (rules?.source !== source) {
      const matcher = ignore({ ignorecase: false, allowRelativePaths: true }).add(
        this.#disk.read(file) ?? '',
      );
      rules = { dir, source, matcher, above };
      this.#rules.set(file, rules);
    }
    return rules;
  }

  #isSubmodule(dir: string): boolean {
    const lines = this.#disk.read('.gitmodules')?.split('\n') ?? [];
    return lines.some((line) => /^\s*path\s*=\s*(.*?)\s*$/.exec(line)?.[1] === dir);
  }

  /** Files that were committed despite an ignore rule. Only git knows them. */
  async #trackedFiles(env: Env): Promise<string[]> {
    if (!this.#gitFiles) return [];
    const ruleSources = [...this.#rules.values()].map(({ source }) => source);
    const when = [this.#disk.writtenAtMs(this.#gitFiles.index), ...ruleSources].join();
    const known = this.#tracked.get('.', when);
    const files = known ?? (await trackedButIgnored(this.#disk.root, env));
    if (files && !known) this.#tracked.put('.', when, files);
    return (files ?? []).filter(
      (file) => !isWithin(this.#stateDir, file) && this.#disk.typeOf(file) === 'file',
    );
  }
}

function isIgnored(rules: Rules | undefined, path: string): boolean {
  if (!rules) return false;
  const { ignored, unignored } = rules.matcher.test(
    rules.dir === '.' ? path : path.slice(rules.dir.length + 1),
  );
  return ignored || (!unignored && isIgnored(rules.above, path));
}
