// Part of the thin client: it loads no library.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Payload } from '@affected/claude/payload';
import type { HookAnswer } from '@affected/claude/protocol';
import { homeOf, locate } from '@affected/claude/route';
import { attempt } from '@affected/core/errors';
import type * as Recipes from '@affected/recipes/hook';
import { refuseHuge } from '@affected/workspace/huge';
import { findRoot } from '@affected/workspace/root';

const EVENTS = ['SessionStart', 'PreToolUse', 'Notification', 'Stop'];
const AFTER_A_COMMAND = ['PostToolUse', 'PostToolUseFailure'];

/** Loads the recipes only if a config has some, and the event can concern them. */
export function answerOfRecipes(
  payload: Payload,
  answers: readonly HookAnswer[],
  isAllowed: (root: string) => boolean,
): HookAnswer {
  const { name, calls } = payload;
  if (!EVENTS.includes(name) && !(AFTER_A_COMMAND.includes(name) && calls[0]?.command)) return {};

  const configs = new Map<string, string>();
  for (const root of rootsOf(payload)) {
    const text = attempt(() => configIn(root)) ?? '';
    if (text.includes('"recipes"') && isAllowed(root)) configs.set(root, text);
  }
  if (configs.size === 0) return {};

  const hasFinished = name === 'Stop' && answers.every(({ block }) => !block);
  const reports = hasFinished ? answers.flatMap(({ report }) => report ?? []) : [];
  const { createRequire } = process.getBuiltinModule('node:module');
  const recipes = createRequire(import.meta.filename)('./recipes.cjs') as typeof Recipes;
  return recipes.applyRecipes(payload, configs, reports);
}

/** A config that cannot be read is the check's to report. */
function configIn(root: string): string {
  const path = join(root, 'affected.config.json');
  refuseHuge(path);
  return existsSync(path) ? readFileSync(path, 'utf8') : '';
}

/** Claude's folder and the edited file may lie in a worktree or submodule of the session's project. */
function rootsOf(payload: Payload): Set<string> {
  const home = homeOf(payload);
  const [call] = payload.calls;
  const projectDir = process.env.CLAUDE_PROJECT_DIR;
  const roots = [
    home,
    projectDir && projectDir !== home ? findRoot(projectDir) : undefined,
    call?.effect === 'edit' && call.path ? locate(call.path, payload, home)?.root : undefined,
  ];
  return new Set(roots.filter((root) => root !== undefined));
}
