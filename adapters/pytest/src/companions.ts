import type { WorkspaceView } from '@affected/core';
import type { PythonFailure } from './protocol.ts';

/** A package's own `__getattr__` may give only the name. */
const NO_SUBMODULE =
  /^AttributeError: (?:module '?([\w.]+)'? has no attribute )?'?(\w+)('(?! object)|$)/m;

/**
 * A test can use `a.b` after `import a` only because another test file imports `a.b`, and a plain run
 * collects them all first. This finds one such file for each submodule that the failures miss.
 */
export function companionsFor(
  failures: readonly PythonFailure[],
  others: readonly string[],
  view: WorkspaceView,
): string[] {
  const patterns = failures.flatMap(({ text }) => {
    const [, module, name] = NO_SUBMODULE.exec(text) ?? [];
    const parent = module?.replaceAll('.', '\\.') ?? '[\\w.]+';
    return name
      ? `^((import|from) ${parent}\\.|from ${parent} import (\\([^)]*|.*)\\b)${name}\\b`
      : [];
  });
  return [...new Set(patterns)].flatMap((pattern) => {
    const importsIt = new RegExp(pattern, 'm');
    return others.find((file) => importsIt.test(view.read(file) ?? '')) ?? [];
  });
}
