import { posix } from 'node:path';
import { childOf, perFile, perObject, type WorkspaceView } from '@affected/core';
import type { Prerequisite, Target } from '@affected/core/projects';
import { parseJson } from '@affected/workspace';
import * as z from 'zod';
import type { Package, Packages } from '../packages.ts';

const words = z.array(z.string()).optional().catch(undefined);
const taskSchema = z.object({
  dependsOn: words,
  outputs: words,
  persistent: z.boolean().optional().catch(undefined),
});
const tasksSchema = z.record(z.string(), taskSchema.catch({})).optional().catch(undefined);
const configSchema = z.object({ tasks: tasksSchema, pipeline: tasksSchema }).catch({});
type Tasks = Record<string, z.infer<typeof taskSchema>>;
const NO_TASKS: Tasks = {};

/** A package's tasks in Turborepo, with its own `turbo.json` laid over the root's. */
export function turboTargetsOf(
  view: WorkspaceView,
  packages: Packages,
  { module: { dir, isWorkspaceRoot }, manifest, workspace }: Package,
): Record<string, Target> {
  const shared = tasksIn(view, workspace);
  const own = dir === workspace ? NO_TASKS : tasksIn(view, dir);
  const prefix = isWorkspaceRoot ? '//#' : `${manifest.name}#`;
  const prerequisiteOf = (word: string): Prerequisite => {
    if (word.startsWith('^')) return { target: word.slice(1) };
    const [owner = '', target] = word.split('#');
    if (target === undefined) return { target: word, dirs: [dir] };
    const dirs = owner === '//' ? [workspace] : packages.named(owner).map((one) => one.module.dir);
    return { target, dirs };
  };
  const pathOf = (output: string): string =>
    output.startsWith('$TURBO_ROOT$')
      ? posix.join(workspace, output.slice('$TURBO_ROOT$'.length))
      : posix.join(dir, output);

  const targets: Record<string, Target> = {};
  for (const name of new Set([...namesOf(shared), ...namesOf(own)])) {
    const base = shared[prefix + name] ?? (isWorkspaceRoot ? undefined : shared[name]);
    const task = { ...base, ...own[name] };
    if ((!base && !own[name]) || task.persistent) continue;
    const list = (field: 'dependsOn' | 'outputs'): string[] =>
      (task[field] ?? []).flatMap((word) =>
        word === '$TURBO_EXTENDS$' ? (base?.[field] ?? []) : [word],
      );
    targets[name] = {
      script: name,
      dependsOn: list('dependsOn').map(prerequisiteOf),
      // What is taken out again, such as a cache, stays in.
      outputs: list('outputs')
        .filter((output) => !output.startsWith('!'))
        .map(pathOf),
    };
  }
  return targets;
}

function tasksIn(view: WorkspaceView, dir: string): Tasks {
  const file = ['turbo.json', 'turbo.jsonc']
    .map((name) => childOf(dir, name))
    .find((path) => view.files.has(path));
  return file === undefined ? NO_TASKS : tasksOf(view, file);
}

const tasksOf = perFile((text, file): Tasks => {
  const { tasks, pipeline } = configSchema.parse(parseJson(file, text));
  return tasks ?? pipeline ?? NO_TASKS;
});

/** Without the package that a task may be for. */
const namesOf = perObject((tasks: Tasks): string[] => [
  ...new Set(Object.keys(tasks).map((key) => key.slice(key.indexOf('#') + 1))),
]);
