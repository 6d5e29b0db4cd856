// Part of the thin client: it loads no library.
import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { isOutside, relativeTo } from '@affected/core/paths';
import { runtimeDir, shortName } from '@affected/daemon/address';
import { commonDirOf, findRoot, realPathOf } from '@affected/workspace/root';
import { EVENTS, type HookEvent } from './protocol.ts';
import { SESSION_START_SECONDS, WAIT_SECONDS } from './waits.ts';

const EDIT_TOOLS = ['Edit', 'Write', 'MultiEdit', 'NotebookEdit'];

export interface Route {
  event: HookEvent;
  roots: string[];
  /** The root of Claude's working directory. */
  home: string | undefined;
}

/** Reads a payload and finds the roots it concerns. Nothing if there is nothing to do. */
export function route(stdin: string, waitSeconds: number | undefined): Route | undefined {
  const payload = parse(stdin);
  const input = isObject(payload.tool_input) ? payload.tool_input : {};
  const path = textIn(input, 'file_path') ?? textIn(input, 'notebook_path');
  const given = textIn(payload, 'hook_event_name') ?? (path && 'PostToolUse');
  if (!given) throw new Error('the payload on stdin has no hook_event_name');
  const name = EVENTS.find((known) => known === given);
  if (!name) return undefined;

  const cwd = textIn(payload, 'cwd');
  const home = findRoot(resolve(cwd ?? '.'));
  const event: HookEvent = {
    name,
    session: textIn(payload, 'session_id'),
    prompt: textIn(payload, 'prompt_id'),
    repeatedStop: payload.stop_hook_active === true,
    waitSeconds:
      waitSeconds ?? (name === 'SessionStart' ? SESSION_START_SECONDS : WAIT_SECONDS[name]),
  };
  const tool = textIn(payload, 'tool_name');
  if (name !== 'PostToolUse' || tool === 'Bash') {
    const roots = rememberRoot(event.session, home);
    return { event, home, roots: name === 'Stop' ? roots : roots.filter((root) => root === home) };
  }
  if (tool !== undefined && !EDIT_TOOLS.includes(tool)) return undefined;
  if (!path) throw new Error('the PostToolUse payload has no tool_input.file_path');

  const file = realPathOf(resolve(cwd ?? '.', path));
  const root = findRoot(file);
  if (!root || (cwd && !belongsTo(root, home ?? realPathOf(resolve(cwd))))) return undefined;
  rememberRoot(event.session, root);
  return { event: { ...event, file: relativeTo(root, file) }, home, roots: [root] };
}

/** A hook runs a project's code, so it keeps to the session's project and that project's worktrees. */
function belongsTo(root: string, home: string): boolean {
  const projectDir = process.env.CLAUDE_PROJECT_DIR;
  if (
    [home, projectDir && realPathOf(projectDir)].some(
      (dir) => dir && !isOutside(relativeTo(dir, root)),
    )
  )
    return true;
  const commonDir = commonDirOf(root);
  return commonDir !== undefined && commonDir === commonDirOf(home);
}

/** Returns every root that the session has touched and that still exists. */
function rememberRoot(session: string | undefined, root: string | undefined): string[] {
  const dir = session && runtimeDir();
  const list = dir && join(dir, `${shortName(session)}.roots`);
  const known = list && existsSync(list) ? readFileSync(list, 'utf8').split('\0').slice(0, -1) : [];
  try {
    if (list && root && !known.includes(root)) appendFileSync(list, `${root}\0`);
  } catch {
    // A sandbox may forbid it. This root can be checked all the same.
  }
  return [...new Set([root ?? [], known].flat())].filter((path) => existsSync(path));
}

function parse(stdin: string): Record<string, unknown> {
  if (stdin.trim() === '')
    throw new Error("stdin is empty; it should hold Claude Code's hook payload");
  try {
    const payload: unknown = JSON.parse(stdin.trim());
    if (isObject(payload)) return payload;
  } catch {
    // Reported below, without the parser's quote of the payload.
  }
  throw new Error('the payload on stdin is not a JSON object');
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function textIn(object: Record<string, unknown>, key: string): string | undefined {
  const value = object[key];
  return typeof value === 'string' && value !== '' ? value : undefined;
}
