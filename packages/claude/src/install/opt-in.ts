// Part of the hook's thin client: import nothing but node:fs and node:path.
import { readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';

export const RECORD_FILE = 'affected.json';

/**
 * Whether this user ran `affected init --user` in any worktree of the repository at `root`.
 * The answer lives in the user's own folder, where a clone cannot put anything.
 */
export function isOptedIn(root: string, env: NodeJS.ProcessEnv): boolean {
  const configDir = configDirOf(env);
  if (configDir === undefined) return false;
  try {
    const { installs } = JSON.parse(readFileSync(join(configDir, RECORD_FILE), 'utf8')) as {
      installs: { scope: string; repository: string }[];
    };
    const repository = repositoryOf(root);
    return installs.some((entry) => entry.scope === 'user' && entry.repository === repository);
  } catch {
    return false;
  }
}

/** The folder of Claude Code's user settings. */
export function configDirOf(env: NodeJS.ProcessEnv): string | undefined {
  if (env.CLAUDE_CONFIG_DIR) return resolve(env.CLAUDE_CONFIG_DIR);
  const home = process.platform === 'win32' ? env.USERPROFILE : env.HOME;
  return home ? resolve(home, '.claude') : undefined;
}

/** A path that all worktrees of one repository share. Outside git it is the root itself. */
export function repositoryOf(root: string): string {
  const start = realpathSync(root);
  for (let folder = start; ; folder = dirname(folder)) {
    const dotGit = join(folder, '.git');
    const stats = statSync(dotGit, { throwIfNoEntry: false });
    if (stats) return (stats.isFile() ? ownerOfWorktree(dotGit) : undefined) ?? dotGit;
    if (folder === dirname(folder)) return start;
  }
}

/** Any folder can claim to be a worktree, so believe it only if the repository points back. */
function ownerOfWorktree(dotGit: string): string | undefined {
  try {
    const pointer = readFileSync(dotGit, 'utf8').replace('gitdir:', '').trim();
    const gitDir = realpathSync(resolve(dirname(dotGit), pointer));
    const back = resolve(gitDir, readFileSync(join(gitDir, 'gitdir'), 'utf8').trim());
    const isListed = basename(dirname(gitDir)) === 'worktrees' && realpathSync(back) === dotGit;
    return isListed ? dirname(dirname(gitDir)) : undefined;
  } catch {
    return undefined;
  }
}
