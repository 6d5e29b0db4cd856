import { join } from 'node:path';
import { commonDirOf } from '@affected/workspace/root';
import { execaSync } from 'execa';
import { type FileChange, planChange } from './files.ts';
import type { Target } from './target.ts';

const EXCLUSION = '# Added by `affected init --local`\n**/.claude/settings.local.json\n';

export function isIgnored(target: Target, path: string): boolean {
  return gitAgrees(target, ['check-ignore', '--quiet', '--', path]);
}

export function isTracked(target: Target, path: string): boolean {
  return gitAgrees(target, ['ls-files', '--error-unmatch', '--', path]);
}

/** Local settings name a path on this machine, so they must not be committed by accident. */
export function excludeLocalSettings(target: Target): FileChange[] {
  if (isIgnored(target, target.settings)) return [];
  return editExcludes(target, (text = '') => (text.includes(EXCLUSION) ? text : EXCLUSION + text));
}

export function includeLocalSettings(target: Target): FileChange[] {
  return editExcludes(target, (text) =>
    text === EXCLUSION ? undefined : text?.replace(EXCLUSION, ''),
  );
}

function editExcludes(target: Target, edit: Parameters<typeof planChange>[1]): FileChange[] {
  const commonDir = commonDirOf(target.root);
  return commonDir === undefined ? [] : [planChange(join(commonDir, 'info', 'exclude'), edit)];
}

function gitAgrees({ root, env }: Target, args: string[]): boolean {
  return !execaSync('git', args, { cwd: root, env, extendEnv: false, reject: false }).failed;
}
