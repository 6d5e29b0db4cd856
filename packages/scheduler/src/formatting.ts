import { isUtf8 } from 'node:buffer';
import { lstatSync, readFileSync } from 'node:fs';
import { extname, join } from 'node:path';
import { parentOf, type Formatter } from '@affected/core';
import { replaceIfUnchanged } from '@affected/workspace';
import type { Project } from './project.ts';

const LIMIT_MB = 2;

interface Change {
  before: Buffer;
  after: string;
}

/** Formatters, or fixers. Each file goes to the first that the project uses for it. */
export class Rewriters {
  readonly #tools: readonly Formatter[];

  constructor(tools: readonly Formatter[]) {
    this.#tools = tools;
  }

  nameFor(file: string, project: Project): string | undefined {
    return this.#toolFor(file, project)?.nameFor(file, project.view);
  }

  /** Those that the project uses, as one file of each type in each folder shows. */
  names(project: Project): string[] {
    const samples = new Map<string, string>();
    for (const file of project.view.files) samples.set(`${parentOf(file)}/${extname(file)}`, file);
    return [...new Set([...samples.values()].flatMap((file) => this.nameFor(file, project) ?? []))];
  }

  /** Why the file is left as it is, though the project has a tool for it. */
  reasonToSkip(file: string, { view }: Project): string | undefined {
    const stats = lstatSync(join(view.root, file), { throwIfNoEntry: false });
    // A link's target has its own name, under which it may be excluded.
    if (!stats?.isFile()) return 'is not a plain file';
    return stats.size > LIMIT_MB * 1e6 ? `is larger than ${LIMIT_MB} MB` : undefined;
  }

  async wouldChange(file: string, project: Project): Promise<boolean> {
    return (await this.#changeOf(file, project)) !== undefined;
  }

  /** Unless the signal has fired by then. Says whether the bytes changed. */
  async rewrite(file: string, project: Project, signal: AbortSignal): Promise<boolean> {
    const change = await this.#changeOf(file, project);
    if (!change || signal.aborted) return false;
    return replaceIfUnchanged(join(project.view.root, file), change.before, change.after);
  }

  #toolFor(file: string, { view }: Project): Formatter | undefined {
    return view.files.has(file) ? this.#tools.find((tool) => tool.nameFor(file, view)) : undefined;
  }

  async #changeOf(file: string, project: Project): Promise<Change | undefined> {
    const { view, context } = project;
    const tool = this.#toolFor(file, project);
    if (!tool || this.reasonToSkip(file, project)) return undefined;
    const before = readFileSync(join(view.root, file));
    // Other bytes would not survive the round trip.
    if (!isUtf8(before)) return undefined;
    const text = before.toString();
    const after = await tool.format(file, text, context, view);
    return after === text ? undefined : { before, after };
  }
}
