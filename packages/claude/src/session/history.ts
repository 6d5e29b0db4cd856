// Asks git which commits were made in a worktree, which a pull, checkout or rebase brought in, and what they hold.
import { randomUUID } from 'node:crypto';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import type { Env } from '@affected/core';
import { git, gitDirOf, uncommittedChanges, type Disk } from '@affected/workspace';
import type { Notes } from './notes.ts';

/** The entries of HEAD's log for a commit whose content was written here. */
const MADE_HERE = /^(commit|cherry-pick|revert|am)\b|^[^:]*\(continue\)/;
const ENTRIES_READ = 500;
const CHANGED_NAMES = ['diff-tree', '-r', '-z', '--name-only', '--no-renames'];

interface Entry {
  line: string;
  commit: string;
  timeMs: number;
  action: string;
}

/** What HEAD's moves have done to the files. */
interface Moves {
  head: Notes['head'];
  committed: string[];
  brought: Map<string, Notes['brought']>;
}

/** Where HEAD stood at that time or, without one, where it stands. */
export async function headAt(
  root: string,
  env: Env,
  timeMs?: number,
): Promise<{ head: Notes['head']; commit: string | undefined }> {
  const stamp = timeMs === undefined ? stampOf(root) : '';
  const entries = await entriesOf(root, env, timeMs === undefined ? 1 : ENTRIES_READ);
  // The log counts whole seconds.
  const entry = entries.find((one) => one.timeMs + 1000 <= (timeMs ?? Infinity)) ?? entries.at(-1);
  return {
    head: { entry: entry?.line ?? '', stamp },
    commit: entry?.commit ?? (await linesOf(root, env, ['rev-parse', '--verify', 'HEAD'], '\n'))[0],
  };
}

/** Nothing if HEAD has not moved. In doubt nothing counts as brought in, and `ownFiles` never do. */
export async function movesSince(
  before: Notes['head'],
  disk: Disk,
  env: Env,
  ownFiles: () => string[],
): Promise<Moves | undefined> {
  const { root } = disk;
  const stamp = stampOf(root);
  if (stamp === before.stamp) return undefined;
  const entries = await entriesOf(root, env, ENTRIES_READ);
  const index = entries.findLastIndex(({ line }) => line === before.entry);
  const [latest, known] = [entries[0], entries[index]];
  const moves: Moves = {
    head: { entry: latest?.line ?? '', stamp },
    committed: [],
    brought: new Map(),
  };
  if (!latest || !known) return moves;

  const changedBy = (args: string[], input?: string): Promise<string[]> =>
    linesOf(root, env, [...CHANGED_NAMES, ...args], '\0', input);
  const made = entries.slice(0, index).filter(({ action }) => MADE_HERE.test(action));
  const commits = made.map(({ commit }) => `${commit}\n`).join('');
  const [committed, moved] = await Promise.all([
    // Of a merge, `-c` lists what differs from both parents.
    commits ? changedBy(['-c', '--root', '--no-commit-id', '--stdin'], commits) : [],
    changedBy([known.commit, latest.commit]),
  ]);
  const own = new Set([...committed, ...ownFiles()]);
  moves.committed = [...committed, ...moved.filter((file) => own.has(file))];

  const incoming = moved.filter((file) => !own.has(file));
  const uncommitted = incoming.length > 0 ? await uncommittedChanges(root, env) : { files: [] };
  if ('unknown' in uncommitted) return moves;
  const dirty = new Set(uncommitted.files);
  for (const file of incoming) {
    const digest = dirty.has(file) ? undefined : disk.contentOf(file);
    moves.brought.set(file, { commit: latest.commit, digest });
  }
  return moves;
}

/** Each file as a checkout of its commit would write it, if it is in there. Throws if git cannot tell. */
export async function committedTexts(
  root: string,
  env: Env,
  commits: ReadonlyMap<string, string>,
): Promise<Map<string, string>> {
  const ask = async (options: string[], lines: string[]): Promise<string> => {
    if (lines.some((line) => line.includes('\n'))) throw new Error('a name has a line break');
    if (lines.length === 0) return '';
    const result = await git(root, env, ['cat-file', ...options], `${lines.join('\n')}\n`);
    if ('error' in result) throw new Error(result.error);
    return result.output;
  };
  const bases = [...new Set(commits.values())];
  const names = [...bases, ...[...commits].map(([file, commit]) => `${commit}:${file}`)];
  const objects = (await ask(['--batch-check=%(objecttype) %(objectname)'], names)).split('\n');
  if (!objects.splice(0, bases.length).every((line) => line.startsWith('commit ')))
    throw new Error('there is no commit to compare with');
  const blobs = [...commits.keys()].flatMap((file, index) => {
    const id = /^blob (\w+)$/.exec(objects[index] ?? '')?.[1];
    return id ? [{ file, line: `${id} ${file}` }] : [];
  });
  // Git states a size from before its filters, so only a marker shows where a text ends.
  const marker = randomUUID();
  const lines = blobs.map(({ line }) => line);
  const texts = (await ask([`--batch=${marker}`, '--filters'], lines)).split(`${marker}\n`);
  return new Map(
    blobs.map(({ file }, index) => [file, texts[index + 1]?.replace(/^\uFEFF|\n$/g, '') ?? '']),
  );
}

/** Spares a call of git on each event. The second file serves repositories that use reftable. */
function stampOf(root: string): string {
  const gitDir = gitDirOf(root);
  if (!gitDir) return '';
  return ['logs/HEAD', 'reftable/tables.list']
    .map((file) => statSync(join(gitDir, file), { throwIfNoEntry: false }))
    .map((stats) => `${stats?.size} ${stats?.mtimeMs}`)
    .join();
}

/** The latest first. */
async function entriesOf(root: string, env: Env, limit: number): Promise<Entry[]> {
  const format = ['--no-show-signature', '--date=unix', '--format=%H %gd %gs'];
  const lines = await linesOf(root, env, ['log', '-g', `-${limit}`, ...format, 'HEAD', '--'], '\n');
  return lines.map((line) => {
    const [, commit = '', seconds, action = ''] = /^(\w+) \S*\{(\d+)\} ?(.*)/.exec(line) ?? [];
    return { line, commit, timeMs: Number(seconds) * 1000, action };
  });
}

async function linesOf(
  root: string,
  env: Env,
  args: string[],
  end: string,
  input?: string,
): Promise<string[]> {
  const result = gitDirOf(root) && (await git(root, env, args, input));
  return result && 'output' in result ? result.output.split(end).filter(Boolean) : [];
}
