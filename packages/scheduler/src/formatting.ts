import { lstatSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Formatter } from '@affected/core';
import { replaceIfUnchanged } from '@affected/workspace';
import type { Project } from './project.ts';

const FORMAT_LIMIT_BYTES = 2e6;

interface Change {
  before: Buffer;
  after: string;
}

/** What the first tool that the project uses for the file would make of it, if that differs. */
export async function changeOf(
  file: string,
  tools: readonly Formatter[],
  { view, context }: Project,
): Promise<Change | undefined> {
  const absolute = join(view.root, file);
  const formatter = tools.find((candidate) => candidate.nameFor(file, view));
  if (!formatter || !view.files.has(file)) return undefined;
  // A link's target has its own name, under which it may be excluded.
  const stats = lstatSync(absolute, { throwIfNoEntry: false });
  if (!stats?.isFile() || stats.size > FORMAT_LIMIT_BYTES) return undefined;
  const before = readFileSync(absolute);
  const text = before.toString();
  // Bytes that are not UTF-8 would not survive the round trip.
  if (!Buffer.from(text).equals(before)) return undefined;
  const after = await formatter.format(file, text, context, view);
  return after === text ? undefined : { before, after };
}

export async function rewrite(
  file: string,
  tools: readonly Formatter[],
  project: Project,
  signal: AbortSignal | undefined,
): Promise<boolean> {
  const change = await changeOf(file, tools, project);
  if (!change || signal?.aborted) return false;
  return replaceIfUnchanged(join(project.view.root, file), change.before, change.after);
}
