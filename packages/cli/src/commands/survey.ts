// What `init` and `doctor` find in a project.
import { join } from 'node:path';
import { readText } from '@affected/claude/install/files';
import type { Use } from '@affected/claude/install/hooks';
import { readRecipes, type Settings } from '@affected/recipes';
import { count, describeUnverified, listSome } from '@affected/report';
import { CONFIG_FILE } from '@affected/workspace';
import type { Invocation } from '../invocation.ts';

export function recipesIn(root: string): Settings {
  return readRecipes(readText(join(root, CONFIG_FILE)));
}

export function usesOf({ protect, refuse, audit, notify }: Settings): Use[] {
  const wanted: [Use, boolean | undefined][] = [
    ['protect', protect.length > 0],
    ['refuse', refuse.length > 0],
    ['audit', audit],
    ['attention', notify?.attention],
    ['commands', notify && notify.commands.length > 0],
  ];
  return wanted.flatMap(([use, isOn]) => (isOn ? [use] : []));
}

/** Lines on the modules, runners and formatters of the project. */
export async function findings(invocation: Invocation): Promise<string[]> {
  const engine = invocation.engine();
  const { caller } = invocation;
  const { tasks } = await engine.plan({
    ...caller,
    selection: () => Promise.resolve({ files: [], all: true, reuse: 'none' }),
  });
  const project = await engine.project(caller);
  const names = project.modules
    .filter(({ isWorkspaceRoot }) => !isWorkspaceRoot)
    .map(({ name }) => name);
  const runners = [...new Set(project.suites.flatMap(({ runner }) => runner ?? []))];
  const runnable = tasks.filter(({ status }) => status === 'pending');
  return [
    names.length > 0 ? `${count(names.length, 'module')}: ${listSome(names, 5)}` : 'no modules',
    runnable.length > 0
      ? `${count(runnable.length, 'task')}, run by ${runners.join(', ')}`
      : 'no tests that can be run',
    ...describeUnverified(tasks).map((line) => `not verified: ${line}`),
    `formatter: ${engine.formatters.names(project).join(', ') || 'none'}`,
  ];
}
