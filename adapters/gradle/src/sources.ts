import {
  filesByFolder,
  foldersOf,
  nameOf,
  parentOf,
  perObject,
  stemOf,
  type WorkspaceView,
} from '@affected/core';
import { outlineOf, type Outline } from './outline.ts';

export const JVM_SOURCE = /\.(java|kt|groovy|scala)$/;

const foldersByParent = perObject((files: ReadonlySet<string>) => {
  const byParent = new Map<string, string[]>();
  for (const folder of foldersOf(files))
    if (folder !== '.') byParent.getOrInsert(parentOf(folder), []).push(folder);
  return byParent;
});

const sourcesByStem = perObject((files: ReadonlySet<string>) => {
  const byStem = new Map<string, string[]>();
  for (const file of files)
    if (JVM_SOURCE.test(file)) byStem.getOrInsert(stemOf(nameOf(file)), []).push(file);
  return byStem;
});

/** The tree's files by folder and by name, and their outlines, kept from one sweep to the next. */
export class Sources {
  #view: WorkspaceView;
  readonly #outlines = new Map<string, { digest: string; outline: Outline }>();

  constructor(view: WorkspaceView) {
    this.#view = view;
  }

  at(view: WorkspaceView): this {
    this.#view = view;
    return this;
  }

  /** The files that lie directly in a folder. A file stands for itself. */
  filesIn(path: string): readonly string[] {
    const { files } = this.#view;
    return files.has(path) ? [path] : (filesByFolder(files).get(path) ?? []);
  }

  foldersIn(path: string): readonly string[] {
    return foldersByParent(this.#view.files).get(path) ?? [];
  }

  /** The files at or below a path. */
  within(path: string): string[] {
    return [...this.filesIn(path), ...this.foldersIn(path).flatMap((one) => this.within(one))];
  }

  /** Whether any file at or below the path passes the test. */
  has(path: string, test: (file: string) => boolean = () => true): boolean {
    return this.filesIn(path).some(test) || this.foldersIn(path).some((one) => this.has(one, test));
  }

  hasCode(path: string): boolean {
    return this.has(path, (file) => JVM_SOURCE.test(file));
  }

  codeWithin(paths: readonly string[]): string[] {
    const files = paths.flatMap((path) => this.within(path));
    return [...new Set(files)].filter((file) => JVM_SOURCE.test(file));
  }

  /** The source files with this name, extension aside. */
  named(stem: string): string[] {
    return sourcesByStem(this.#view.files).get(stem) ?? [];
  }

  outline(file: string): Outline {
    const digest = this.#view.digest(`file:${file}`);
    let known = this.#outlines.get(file);
    if (known?.digest !== digest) {
      known = { digest, outline: outlineOf(this.#view.read(file) ?? '') };
      this.#outlines.set(file, known);
    }
    return known.outline;
  }

  /** A class's source, if the tree has it. A stack frame tells the file's name. */
  fileOf(className: string, name?: string): string | undefined {
    const dot = className.lastIndexOf('.');
    const stem = name ? stemOf(name) : className.slice(dot + 1).replace(/\$.*/, '');
    const packageName = className.slice(0, Math.max(dot, 0));
    return this.named(stem).find((file) => this.outline(file).packageName === packageName);
  }

  lineOf(file: string, line: number): string | undefined {
    return this.#view.read(file)?.split('\n')[line - 1]?.trim();
  }
}
