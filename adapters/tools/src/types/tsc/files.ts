import { readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { attempt, pathInputs, type Input, type InputKind } from '@affected/core';
import type { Request } from './protocol.ts';

const INSTALLED = `${sep}node_modules${sep}`;
/** Where a package itself may lie, and what is generated among packages. Install records stand for the other probes. */
const PACKAGE_OR_GENERATED =
  /^((?!node_modules).)*node_modules[\\/](@[^\\/]+[\\/])?(?!.*\.[cm]?[jt]sx?$)[^\\/]+$|node_modules[\\/]\.(?!pnpm|store|bun)/;
/** The compiler's version stands for these. */
const BUILT_IN = /[\\/]node_modules[\\/].*[\\/]lib\.[\w.]*d\.ts$/;

export interface Entries {
  files: string[];
  directories: string[];
}

/** The disk as one check sees it. It notes what is looked at, and puts earlier texts in place. */
export class Files {
  readonly inputs = new Set<Input>();
  readonly #root: string;
  readonly #texts: Map<string, string | null>;
  readonly #realFolders = new Map<string, string>();

  constructor({ root, texts }: Request) {
    this.#root = root;
    this.#texts = new Map(texts.map(([file, text]) => [join(root, file), text]));
  }

  read(path: string): string | undefined {
    const real = this.#note('file', path);
    const text = this.#texts.has(real)
      ? this.#texts.get(real)
      : attempt(() => decode(readFileSync(path)));
    return text?.replace(/^\uFEFF/, '');
  }

  isFile(path: string): boolean {
    const real = this.#note('exists', path);
    if (this.#texts.has(real)) return this.#texts.get(real) !== null;
    return attempt(() => statSync(path, { throwIfNoEntry: false })?.isFile()) ?? false;
  }

  isFolder(path: string): boolean {
    const real = this.#note('exists', path);
    const isOnDisk = attempt(() => statSync(path, { throwIfNoEntry: false })?.isDirectory());
    return isOnDisk ?? this.#standInsBelow(real).length > 0;
  }

  entries(path: string): Entries {
    const real = this.#note('dir', path);
    const found = attempt(() => readdirSync(path, { withFileTypes: true })) ?? [];
    const isFolder = new Map(
      found.map((entry) => [
        entry.name,
        entry.isSymbolicLink() ? this.isFolder(join(path, entry.name)) : entry.isDirectory(),
      ]),
    );
    for (const [name = '', ...deeper] of this.#standInsBelow(real))
      isFolder.set(name, deeper.length > 0);
    const names = [...isFolder.keys()]
      .filter((name) => this.#texts.get(join(real, name)) !== null)
      .sort();
    return {
      files: names.filter((name) => !isFolder.get(name)),
      directories: names.filter((name) => isFolder.get(name)),
    };
  }

  realPath(path: string): string {
    return attempt(() => realpathSync.native(path)) ?? this.#inRealFolder(resolve(path));
  }

  /** Each as its path's parts below the folder. */
  #standInsBelow(folder: string): string[][] {
    return [...this.#texts]
      .filter(([path, text]) => text !== null && path.startsWith(folder + sep))
      .map(([path]) => path.slice(folder.length + 1).split(sep));
  }

  /** Returns the path past any link to a workspace package. */
  #note(kind: InputKind, given: string): string {
    const path = resolve(given);
    const real = path.includes(INSTALLED) ? this.#inRealFolder(path) : path;
    const isOwn = !real.includes(INSTALLED);
    const isTelling =
      kind === 'file'
        ? !BUILT_IN.test(path)
        : !path.includes(INSTALLED) || PACKAGE_OR_GENERATED.test(path);
    for (const one of [isOwn ? real : '', isTelling ? path : ''])
      for (const input of pathInputs(kind, one, this.#root)) this.inputs.add(input);
    return real;
  }

  #inRealFolder(path: string): string {
    const folder = dirname(path);
    if (folder === path) return path;
    const real = this.#realFolders.get(folder) ?? this.realPath(folder);
    this.#realFolders.set(folder, real);
    return join(real, basename(path));
  }
}

function decode(bytes: Buffer): string {
  const mark = bytes.subarray(0, 2).toString('hex');
  if (mark === 'feff') return bytes.swap16().toString('utf16le');
  return bytes.toString(mark === 'fffe' ? 'utf16le' : 'utf8');
}
