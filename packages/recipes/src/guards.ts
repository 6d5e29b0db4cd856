// Part of the thin client: it loads no library.
import type { ToolCall } from '@affected/claude/payload';
import { isOutside, parentOf, relativeTo } from '@affected/core/paths';
import { realPathOf } from '@affected/workspace/root';
import { findRun } from './commands.ts';
import type { Recipes } from './compile.ts';

/** Why the call may not run, if it may not. */
export function refusalOf(
  call: ToolCall,
  root: string,
  { protect, refuse }: Recipes,
): string | undefined {
  if (call.command !== undefined) {
    const rule = findRun(call.command, refuse, ({ command }) => command);
    return rule && `This project does not allow \`${rule.command}\`: ${rule.reason}`;
  }
  if (call.effect !== 'edit' || call.path === undefined) return undefined;
  const reasonFor = protector(protect);
  // A link may be protected under its own name, or under its target's.
  for (const file of [call.path, realPathOf(call.path)].map((path) => relativeTo(root, path))) {
    const reason = isOutside(file) ? undefined : reasonFor(file);
    if (reason) return `${file} is protected: ${reason}`;
  }
  return undefined;
}

/** Returns a function that says why a file, or a folder above it, is protected. */
export function protector(protect: Recipes['protect']): (file: string) => string | undefined {
  const rules = protect.flatMap(({ patterns, reason }) =>
    patterns.map((source) => ({ pattern: new RegExp(source), reason })),
  );
  const folders = new Map<string, string | undefined>();
  const reasonFor = (path: string): string | undefined => {
    const own = rules.find(({ pattern }) => pattern.test(path))?.reason;
    const folder = parentOf(path);
    return (
      own ??
      (folder === path ? undefined : folders.getOrInsertComputed(folder, () => reasonFor(folder)))
    );
  };
  return reasonFor;
}
