// Reads a settings file as Claude Code does, which skips what it cannot use and says nothing.
import { existsSync, readFileSync } from 'node:fs';
import { messageOf } from '@affected/core';
import { likelyMeant } from '@affected/workspace';
import { refuseHuge } from '@affected/workspace/huge';
import { findNodeAtLocation, parseTree, type JSONPath, type ParseError } from 'jsonc-parser';
import { isObject } from '../payload.ts';

const EVENTS = `SessionStart SessionEnd Setup UserPromptSubmit UserPromptExpansion PreToolUse
  PermissionRequest PermissionDenied PostToolUse PostToolUseFailure PostToolBatch Stop StopFailure
  Interrupt SubagentStart SubagentStop Notification PreCompact PostCompact PreModelSwitch
  PostModelSwitch TeammateIdle TaskCreated TaskCompleted Elicitation ElicitationResult ConfigChange
  WorktreeCreate WorktreeRemove InstructionsLoaded CwdChanged FileChanged DirectoryAdded
  MessageDisplay PreSkillShellCommand`.split(/\s+/);
const TOOLS = ['Bash', 'Edit', 'Write', 'NotebookEdit', 'Read', 'Glob', 'Grep', 'WebFetch'];
const OTHER_SETTINGS = {
  env: 'object',
  permissions: 'object',
  statusLine: 'object',
  model: 'string',
};
const SHAPE =
  'Write it as [{ "matcher": "Edit|Write", "hooks": [{ "type": "command", "command": "..." }] }].';

export interface Problem {
  /** A file, with a line if there is one. */
  where: string;
  problem: string;
  fix: string;
}

/** A handler in a settings file. */
export interface Installed {
  where: string;
  event: string;
  matcher: string | undefined;
  fields: Record<string, unknown>;
}

export function readSettings(path: string): { handlers: Installed[]; problems: Problem[] } {
  const [handlers, problems]: [Installed[], Problem[]] = [[], []];
  let text;
  try {
    refuseHuge(path);
    text = existsSync(path) ? readFileSync(path, 'utf8').replace(/^\uFEFF/, ' ') : '';
  } catch (error) {
    return {
      handlers,
      problems: [{ where: path, problem: messageOf(error), fix: 'Correct that.' }],
    };
  }
  if (text.trim() === '') return { handlers, problems };

  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { disallowComments: true });
  const lineAt = (offset = 0): string => `${path}:${text.slice(0, offset).split('\n').length}`;
  const placeOf = (at: JSONPath): string => lineAt(tree && findNodeAtLocation(tree, at)?.offset);
  const report = (at: JSONPath, problem: string, fix: string): void =>
    void problems.push({ where: placeOf(at), problem, fix });
  const settings: unknown = errors.length === 0 && JSON.parse(text);
  if (!isObject(settings)) {
    const problem = 'This is not a plain JSON object, so none of its hooks load.';
    const fix = 'Correct this line. Comments and trailing commas are not allowed.';
    return { handlers, problems: [{ where: lineAt(errors[0]?.offset), problem, fix }] };
  }

  const { hooks = {}, disableAllHooks } = settings;
  if (disableAllHooks === true)
    report(['disableAllHooks'], '"disableAllHooks" switches every hook off.', 'Remove it.');
  for (const [key, type] of Object.entries(OTHER_SETTINGS)) {
    if (key in settings && (typeof settings[key] !== type || Array.isArray(settings[key])))
      report(
        [key],
        `"${key}" has the wrong type, so no hook in this file loads.`,
        `Make it a JSON ${type}.`,
      );
  }
  if (!isObject(hooks))
    report(
      ['hooks'],
      '"hooks" is not an object of events, so no hook loads.',
      'Write it as { "Stop": [...] }.',
    );

  for (const [event, groups] of Object.entries(isObject(hooks) ? hooks : {})) {
    const malformed = (at: JSONPath): void => {
      const extent = event === 'PreToolUse' ? ', and it switches off every hook in this file' : '';
      report(at, `This ${event} entry has the wrong shape, so it never loads${extent}.`, SHAPE);
    };
    if (!EVENTS.includes(event)) {
      const meant = likelyMeant(event, EVENTS);
      const fix = meant ? `Rename it to "${meant}".` : 'Use one of the events that /hooks lists.';
      report(['hooks', event], `"${event}" is no event, so its hooks never run.`, fix);
    } else if (!Array.isArray(groups)) malformed(['hooks', event]);

    for (const [index, group] of (Array.isArray(groups) ? (groups as unknown[]) : []).entries()) {
      const at = ['hooks', event, index];
      if (!isGroup(group)) {
        malformed(at);
        continue;
      }
      if ('if' in group)
        report(
          [...at, 'if'],
          '"if" on a matcher group filters nothing.',
          'Move it into each handler in "hooks".',
        );
      for (const tool of misspeltTools(event, group.matcher)) {
        const problem = `The matcher never matches ${tool}, since it is case-sensitive.`;
        report([...at, 'matcher'], problem, `Write "${tool}".`);
      }
      for (const [position, fields] of group.hooks.entries()) {
        const own = [...at, 'hooks', position];
        if (!isHandler(fields)) malformed(own);
        else handlers.push({ where: placeOf(own), event, matcher: group.matcher, fields });
      }
    }
  }
  return { handlers, problems };
}

function isGroup(group: unknown): group is { matcher?: string; hooks: unknown[] } {
  return (
    isObject(group) &&
    Array.isArray(group.hooks) &&
    ['string', 'undefined'].includes(typeof group.matcher)
  );
}

function isHandler(fields: unknown): fields is Record<string, unknown> {
  if (!isObject(fields) || typeof fields.type !== 'string') return false;
  const { type, command, args = [], timeout = 1 } = fields;
  return (
    typeof timeout === 'number' &&
    (type !== 'command' || (typeof command === 'string' && Array.isArray(args)))
  );
}

function misspeltTools(event: string, matcher = ''): string[] {
  const names = event.includes('ToolUse') ? matcher.split('|') : [];
  return TOOLS.filter((tool) => !names.includes(tool) && names.includes(tool.toLowerCase()));
}
