// Part of the thin client: it loads no library.
import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { isOutside, relativeTo } from '@affected/core/paths';
import { commonDirOf, findRoot, gitDirOf, realPathOf } from '@affected/workspace/root';
import { Journal } from './journal.ts';
import type { Payload } from './payload.ts';
import { EVENTS, type HookEvent } from './protocol.ts';
import { WAIT_SECONDS } from './waits.ts';

const TURN_STARTS = ['UserPromptSubmit', 'SubagentStart'];

/** The event for each root that a payload concerns. */
export function route(payload: Payload, waitSeconds: number | undefined): Map<string, HookEvent> {
  const { session, agent, calls } = payload;
  const events = new Map<string, HookEvent>();
  // From this process's start, since the clock that stamps files lags a little.
  if (TURN_STARTS.includes(payload.name))
    new Journal(session).add(['turn', agent ?? '', Date.now() - process.uptime() * 1000]);
  const name = EVENTS.find((known) => known === payload.name);
  if (!name) return events;

  const journal = new Journal(session);
  if (name === 'PostToolBatch') journal.add(['batches']);
  const isAfterTools = name === 'PostToolUse' || name === 'PostToolBatch';
  if (isAfterTools && calls.length > 0 && calls.every(({ effect }) => effect === 'read'))
    return events;

  const home = homeOf(payload);
  const eventIn = (root: string): HookEvent => {
    const event = events.get(root) ?? {
      name,
      session,
      agent,
      prompt: payload.prompt,
      repeatedStop: payload.repeatedStop,
      files: [],
      usedShell: false,
      sendsBatches: journal.sendsBatches,
      turnStartMs: journal.turnStartOf(agent),
      hasBackgroundTasks: payload.hasBackgroundTasks,
      waitSeconds: waitSeconds ?? WAIT_SECONDS[name],
      otherRoots: journal.rootsOf().filter((other) => other !== root),
      elsewhere: root !== home,
    };
    events.set(root, event);
    return event;
  };

  if (name === 'PostToolUse' && (!calls[0] || (calls[0].effect === 'edit' && !calls[0].path)))
    throw new Error('the PostToolUse payload has no tool_input.file_path');
  for (const { effect, path, failed } of isAfterTools ? calls : []) {
    const edit = effect === 'edit' && path && !failed ? locate(path, payload, home) : undefined;
    if (edit && !eventIn(edit.root).files.includes(edit.file))
      eventIn(edit.root).files.push(edit.file);
    // Where a batch will follow, it looks for the shell edits of the whole message.
    const isLeftToBatch = name === 'PostToolUse' && journal.sendsBatches;
    if (effect === 'unknown' && home && !isLeftToBatch) eventIn(home).usedShell = true;
  }
  if (home && (name === 'SessionStart' || name === 'Stop')) eventIn(home);
  for (const root of events.keys()) journal.add(['root', agent ?? '', root]);
  if (name === 'Stop' || (name === 'SubagentStop' && agent))
    journal.rootsOf(agent).filter(existsSync).forEach(eventIn);
  return events;
}

/** The root of Claude's working directory. */
export function homeOf({ cwd = '.' }: Payload): string | undefined {
  const projectDir = process.env.CLAUDE_PROJECT_DIR;
  return rootOf(resolve(cwd), projectDir ? realPathOf(projectDir) : undefined);
}

/** The root that holds an edited file, unless that is none of the session's business. */
export function locate(
  path: string,
  { cwd }: Payload,
  home: string | undefined,
): { root: string; file: string } | undefined {
  const real = realPathOf(path);
  const root = rootOf(real, home);
  if (!root || (cwd && !belongsTo(root, home ?? realPathOf(resolve(cwd))))) return undefined;
  return { root, file: relativeTo(root, real) };
}

/** A submodule is part of its superproject's tree, unless the session's project lies within it. */
function rootOf(path: string, project: string | undefined): string | undefined {
  const root = findRoot(path);
  if (!root || !project || !isOutside(relativeTo(root, project))) return root;
  const gitDir = gitDirOf(root) ?? '';
  const above = gitDir.includes('modules') ? findRoot(dirname(root)) : undefined;
  const modules = above && join(gitDirOf(above) ?? above, 'modules');
  return modules && !isOutside(relativeTo(modules, gitDir)) ? rootOf(above, project) : root;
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
