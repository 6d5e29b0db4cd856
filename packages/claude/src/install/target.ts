import { existsSync, realpathSync } from 'node:fs';
import { join, sep } from 'node:path';
import { UserError } from '@affected/core';
import { LAUNCHER, SHARED_LAUNCHER } from './launcher.ts';
import { configDirOf, RECORD_FILE, repositoryOf } from './opt-in.ts';
import type { Scope } from './record.ts';

/** Where one scope's install goes. */
export interface Target {
  scope: Scope;
  root: string;
  env: NodeJS.ProcessEnv;
  repository: string;
  settings: string;
  launcher: string;
  record: string;
  /** What the hooks pass to `node`. */
  args: string[];
  /** Folders that an install may create, deepest first. */
  folders: string[];
}

export function targetOf(scope: Scope, root: string, env: NodeJS.ProcessEnv): Target {
  const userDir = configDirOf(env);
  if (userDir === undefined) {
    throw new UserError("Cannot find Claude Code's user settings. Set HOME or CLAUDE_CONFIG_DIR.");
  }
  const projectDir = join(realpathSync(root), '.claude');
  if (scope === 'project' && projectDir === resolved(userDir)) {
    throw new UserError(
      `${projectDir} holds your user settings, which apply to every project. ` +
        'Run `affected init` inside a project, or add --user.',
    );
  }

  const settingsDir = scope === 'user' ? userDir : projectDir;
  // Local hooks also load in subfolders, where CLAUDE_PROJECT_DIR would not lead to a launcher.
  const launcherDir = scope === 'project' ? projectDir : userDir;
  const launcher = join(launcherDir, LAUNCHER);
  const script = scope === 'project' ? SHARED_LAUNCHER : launcher.replaceAll(sep, '/');
  return {
    scope,
    root,
    env,
    repository: repositoryOf(root),
    settings: join(settingsDir, scope === 'local' ? 'settings.local.json' : 'settings.json'),
    launcher,
    record: join(userDir, RECORD_FILE),
    args: scope === 'user' ? [script, 'hook', '--opted-in'] : [script, 'hook'],
    folders: [
      join(launcherDir, 'hooks'),
      ...(scope === 'user' ? [] : [projectDir]),
      ...(env.CLAUDE_CONFIG_DIR ? [] : [userDir]),
    ],
  };
}

const resolved = (path: string): string => (existsSync(path) ? realpathSync(path) : path);
