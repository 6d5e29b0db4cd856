import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { UserError, type Env } from '@affected/core';
import { execa } from 'execa';
import { ciBaseOf, NO_CI_BASE } from './ci-base.ts';
import { isCi } from './is-ci.ts';
import { commonDirOf, gitDirOf } from './root.ts';

const DEFAULT_BRANCHES = ['origin/HEAD', 'origin/main', 'origin/master', 'main', 'master'];
const SHALLOW = 'this is a shallow clone, so git cannot tell what changed';

/** The changed files, or why git cannot tell. */
type Changes<Details> = ({ files: string[] } & Details) | { unknown: string };

/** These files are among the changed ones. */
interface Untracked {
  untracked: ReadonlySet<string>;
}

/** The commit that the files differ from. */
interface Fork {
  forkPoint: string;
}

/** Commits never change, and a daemon is asked about the same pair again and again. */
let latestDiff: { commits: string; changes: Changes<Fork> } | undefined;

/** Staged, unstaged and untracked work. A move is listed as its two paths. */
export async function uncommittedChanges(root: string, env: Env): Promise<Changes<Untracked>> {
  if (!gitDirOf(root)) return { unknown: 'this is not a git repository' };
  // `git diff` would refresh the index; `git status` does not without optional locks.
  const status = await git(root, env, [
    'status',
    '--porcelain',
    '-z',
    '--no-renames',
    '--untracked-files=all',
    '--ignore-submodules=none',
  ]);
  if ('error' in status) return { unknown: status.error };
  const lines = splitAtNul(status.output);
  const pathOf = (line: string): string => line.slice(3);
  return {
    files: await filesAmong(root, env, lines.map(pathOf)),
    untracked: new Set(lines.filter((line) => line.startsWith('??')).map(pathOf)),
  };
}

/** Uncommitted work, and the commits since this branch left `base`, the CI job's base or the default branch. */
export async function branchChanges(
  root: string,
  env: Env,
  base?: string,
): Promise<Changes<Untracked & Fork>> {
  const [uncommitted, committed] = await Promise.all([
    uncommittedChanges(root, env),
    committedChanges(root, env, base),
  ]);
  if ('unknown' in uncommitted) return uncommitted;
  if ('unknown' in committed) return committed;
  const files = await filesAmong(root, env, committed.files);
  return { ...uncommitted, ...committed, files: [...new Set([...uncommitted.files, ...files])] };
}

/** All that these files held at a commit, as one text to search. */
export async function textAt(
  root: string,
  env: Env,
  commit: string,
  files: readonly string[],
): Promise<string> {
  const shown = await git(
    root,
    env,
    ['cat-file', '--batch'],
    asLines(files.map((file) => `${commit}:${file}`)),
  );
  return 'error' in shown ? '' : shown.output;
}

/** Nothing, if git cannot tell. */
export async function trackedButIgnored(root: string, env: Env): Promise<string[] | undefined> {
  const listed = await git(root, env, [
    'ls-files',
    '-z',
    '--cached',
    '--ignored',
    '--exclude-standard',
  ]);
  return 'error' in listed ? undefined : splitAtNul(listed.output);
}

/** Git lists a submodule as one path, which stands for all its files, and any other nested repository as a folder. */
async function filesAmong(root: string, env: Env, paths: readonly string[]): Promise<string[]> {
  const files: string[][] = [];
  for (const path of paths.filter((listed) => !listed.endsWith('/'))) {
    const folder = join(root, path);
    if (!existsSync(join(folder, '.git'))) {
      files.push([path]);
      continue;
    }
    const listed = await git(folder, env, [
      'ls-files',
      '-z',
      '--cached',
      '--others',
      '--exclude-standard',
    ]);
    const inner =
      'error' in listed ? [] : splitAtNul(listed.output).map((file) => `${path}/${file}`);
    files.push(inner.length > 0 ? await filesAmong(root, env, inner) : [path]);
  }
  return files.flat();
}

async function committedChanges(
  root: string,
  env: Env,
  given: string | undefined,
): Promise<Changes<Fork>> {
  const isShallow = existsSync(join(commonDirOf(root) ?? root, 'shallow'));
  // Its only commit is also the tip of the default branch, which would read as "no changes".
  if (isShallow && given === undefined) return { unknown: SHALLOW };
  const base =
    given === undefined ? (ciBaseOf(env) ?? { refs: DEFAULT_BRANCHES }) : { refs: [given] };
  if ('unknown' in base) return base;

  const refs = asLines(['HEAD', ...base.refs].map((ref) => `${ref}^{commit}`));
  const found = await git(root, env, ['cat-file', '--batch-check=%(objectname)'], refs);
  if ('error' in found) return { unknown: found.error };
  const [head, ...commits] = found.output.split('\n').map((line) => /^[0-9a-f]+$/.exec(line)?.[0]);
  if (given !== undefined && !commits[0] && !isShallow)
    throw new UserError(`--base: git knows no commit "${given}"`);
  for (const commit of new Set(commits)) {
    const changes = head && commit && (await changesBetween(root, env, commit, head));
    if (!changes) continue;
    const isOwnBase = 'forkPoint' in changes && changes.forkPoint === head;
    // A job on the default branch, or after a rollback, would pass having run nothing.
    return isOwnBase && given === undefined && isCi(env) ? NO_CI_BASE : changes;
  }
  return {
    unknown: isShallow
      ? SHALLOW
      : `there is no base commit to compare with (tried ${base.refs.join(', ')})`,
  };
}

/** Nothing, if the two have no history in common. */
async function changesBetween(
  root: string,
  env: Env,
  base: string,
  head: string,
): Promise<Changes<Fork> | undefined> {
  if (base === head) return { files: [], forkPoint: head };
  const commits = `${base} ${head}`;
  if (latestDiff?.commits === commits) return latestDiff.changes;
  const found = await git(root, env, ['merge-base', base, head]);
  if ('error' in found) return undefined;
  const forkPoint = found.output.trim();
  const diff = await git(root, env, [
    'diff-tree',
    '-r',
    '-z',
    '--name-only',
    '--no-renames',
    '--ignore-submodules=none',
    forkPoint,
    head,
  ]);
  if ('error' in diff) return { unknown: diff.error };
  latestDiff = { commits, changes: { files: splitAtNul(diff.output), forkPoint } };
  return latestDiff.changes;
}

export async function git(
  root: string,
  env: Env,
  args: string[],
  input?: string,
): Promise<{ output: string } | { error: string }> {
  // Inside a git hook, these name another repository's or a temporary index.
  const unbound = {
    ...env,
    GIT_DIR: undefined,
    GIT_WORK_TREE: undefined,
    GIT_INDEX_FILE: undefined,
    // A partial clone fetches what it lacks, and would wait for a password.
    GIT_TERMINAL_PROMPT: '0',
  };
  const result = await execa('git', ['--no-optional-locks', ...args], {
    cwd: root,
    env: unbound,
    extendEnv: false,
    ...(input === undefined ? { stdin: 'ignore' } : { input }),
    reject: false,
    stripFinalNewline: false,
  });
  if (!result.failed) return { output: result.stdout };
  return {
    error:
      result.code === 'ENOENT'
        ? 'git is not installed'
        : `git failed: ${result.stderr.split('\n')[0] ?? ''}`,
  };
}

function splitAtNul(output: string): string[] {
  return output.split('\0').filter((entry) => entry !== '');
}

function asLines(entries: readonly string[]): string {
  return entries.map((entry) => `${entry.replaceAll('\n', ' ')}\n`).join('');
}
