import { posix } from 'node:path';
import {
  childOf,
  filesByFolder,
  folderOf,
  foldersOf,
  isWithin,
  lineageOf,
  stemOf,
  type WorkspaceView,
} from '@affected/core';
import { entriesOf } from '../manifest.ts';
import type { Package } from '../packages.ts';
import { emitsCode, readTsconfig, type Tsconfig } from './tsconfig.ts';

const USUAL_DIRS = ['dist', 'build', 'lib', 'out', 'esm', 'cjs', 'es'];
const TSCONFIG = /(^|\/)tsconfig[^/]*\.json$/;
const TYPESCRIPT = /(?<!\.d)\.[cm]?tsx?$/;

/** Where a package keeps what is built. */
export class Layout {
  readonly pkg: Package;
  /** The files of the tree that it owns. */
  readonly files: string[] = [];
  /** The paths that its manifest offers to other packages. */
  readonly entries: string[];
  /** Output by its name and by being no part of the tree, whether or not it exists. */
  readonly usual: string[];
  readonly #view: WorkspaceView;
  #declared: string[] | undefined;

  constructor(view: WorkspaceView, pkg: Package) {
    const { dir } = pkg.module;
    this.#view = view;
    this.pkg = pkg;
    this.entries = [...new Set(entriesOf(pkg.manifest))].map((entry) =>
      folderOf(posix.join(dir, entry)),
    );
    this.usual = USUAL_DIRS.map((name) => childOf(dir, name)).filter(
      (path) => !isInTree(view, path),
    );
  }

  get tsconfigFiles(): string[] {
    const top = filesByFolder(this.#view.files).get(this.pkg.module.dir) ?? [];
    return top.filter((file) => TSCONFIG.test(file));
  }

  get tsconfigs(): Tsconfig[] {
    return this.tsconfigFiles.map((file) => readTsconfig(this.#view, file));
  }

  /** Output, provided that the package has a build. */
  get declared(): string[] {
    if (!this.#declared) {
      const outDirs = this.tsconfigs
        .filter(emitsCode)
        .flatMap(({ outDir }) => outDir ?? [])
        .filter((outDir) => !isWithin(outDir, this.pkg.module.dir));
      const behindEntries = this.entries.flatMap((entry) => this.#outputBehind(entry));
      this.#declared = [...new Set([...behindEntries, ...outDirs])];
    }
    return this.#declared;
  }

  /** The folders outside the tree that the package is loaded through. */
  get ignoredEntryDirs(): string[] {
    return this.usual.filter((dir) => this.entries.some((entry) => isWithin(dir, entry)));
  }

  /** Whether others may take its types from its source, which a compiler then reads. */
  get offersSource(): boolean {
    return this.entries.some((entry) => TYPESCRIPT.test(entry));
  }

  #outputBehind(entry: string): string[] {
    if (TYPESCRIPT.test(entry)) return [];
    const { dir } = this.pkg.module;
    const has = (path: string): boolean => isInTree(this.#view, path);
    const usual = USUAL_DIRS.map((name) => childOf(dir, name)).find((one) => isWithin(one, entry));
    const isCommitted = usual !== undefined && has(usual) && has(childOf(dir, 'src'));
    if (isCommitted) return [usual];
    const untracked = untrackedPartOf(this.#view, entry);
    if (untracked === undefined || untracked.includes('*')) return [];
    if (untracked !== entry) return [untracked];
    if (['.js', '.cjs', '.json'].some((extension) => has(entry + extension))) return [];
    if (!['.ts', '.tsx'].some((extension) => has(stemOf(entry) + extension))) return [entry];
    // It is compiled in place.
    return this.files
      .filter((file) => TYPESCRIPT.test(file))
      .flatMap((file) => [`${stemOf(file)}.js`, `${stemOf(file)}.d.ts`])
      .filter((file) => !has(file));
  }
}

function isInTree({ files }: WorkspaceView, path: string): boolean {
  return files.has(path) || foldersOf(files).has(path);
}

/** The path up to its first name that the tree lacks. */
export function untrackedPartOf(view: WorkspaceView, path: string): string | undefined {
  return lineageOf(path).findLast((above) => !isInTree(view, above));
}

/** A glob for all that is in a folder becomes that folder. */
export function plainOutputs(patterns: readonly string[]): string[] {
  return patterns
    .filter((pattern) => !pattern.startsWith('!'))
    .map((pattern) => folderOf(pattern.replace(/(^|\/)\*\*(\/\*)?$/, '')));
}
