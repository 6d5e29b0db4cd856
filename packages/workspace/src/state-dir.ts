import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { digest, type Env } from '@affected/core';
import { commonDirOf } from './root.ts';

/** Where the cache and the hooks' notes live. All worktrees of a repository share it. */
export function stateDirOf(root: string, env: Env): string {
  if (env.AFFECTED_CACHE_DIR) return resolve(root, env.AFFECTED_CACHE_DIR);
  const commonDir = commonDirOf(root);
  if (commonDir) return join(commonDir, 'affected');
  const userCache = env.XDG_CACHE_HOME || env.LOCALAPPDATA || join(env.HOME || homedir(), '.cache');
  return join(userCache, 'affected', digest(root));
}
