import type { Output } from '@affected/claude';
import { isWithin, nameOf, UserError, type Task } from '@affected/core';
import { labelOf, paletteOf, renderWhy, shellWord, toJson } from '@affected/report';
import type { Plan, Project } from '@affected/scheduler';
import { explain, type Listed } from '@affected/scheduler/explain';
import pLimit from 'p-limit';
import type { Invocation } from '../invocation.ts';
import { didYouMean, pathOf } from '../typed.ts';
import { requestFor, type SelectOptions } from './selection.ts';

/** Each explanation can name every changed file. */
const TASKS_EXPLAINED = 200;

export async function why(
  test: string,
  paths: string[],
  options: SelectOptions,
  invocation: Invocation,
): Promise<Partial<Output>> {
  const request = await requestFor(paths, options, invocation);
  const engine = invocation.engine();
  const plan = await engine.planInFull(request);
  const { path, exists } = pathOf(test, invocation);
  const isWanted = ({ task }: Listed): boolean =>
    options.task?.includes(task.kind) ?? plan.project.isTest(task);
  const listed = (await listAround(exists ? path : '.', plan.project)).filter(isWanted);

  const named = tasksNamed(test, exists ? path : undefined, listed, plan);
  if (named.length === 0) {
    const labels = listed.map(({ task }) => labelOf(task));
    const advice = exists
      ? ` To see what a change to it selects: affected plan ${shellWord(path)}`
      : didYouMean(test, labels) || didYouMean(nameOf(test), labels.map(nameOf));
    throw new UserError(`"${test}" names no test.${advice}`);
  }
  const tasks = await Promise.all(
    named.slice(0, TASKS_EXPLAINED).map((one) => explain(engine.state, plan, one)),
  );
  const { files: changed, notes = [] } = plan.selection;
  const cut = `"${test}" names ${named.length} tasks. These are the first ${tasks.length}.`;
  const answer = { changed, notes: named.length > tasks.length ? [...notes, cut] : notes, tasks };
  return {
    stdout: options.json ? toJson(answer) : renderWhy(answer, paletteOf(invocation.screen.colour)),
  };
}

/** Listing can start a runner, so only the suites above or below the path are asked. */
async function listAround(path: string, project: Project): Promise<Listed[]> {
  const near = new Set(
    project.modules.flatMap(({ name, dir }) =>
      isWithin(dir, path) || isWithin(path, dir) ? [name] : [],
    ),
  );
  const suites = project.suites.filter(
    ({ known, modules }) => known || modules.some((name) => near.has(name)),
  );
  const listings = await pLimit(project.context.concurrency).map(suites, async (suite) =>
    (await project.list(suite)).tasks.map((task): Listed => ({ task, suite })),
  );
  return listings.flat();
}

/** The tasks of the first reading that fits: a path, a module's name, or a part of a path. */
function tasksNamed(
  typed: string,
  path: string | undefined,
  listed: Listed[],
  { graph }: Plan,
): Listed[] {
  const placeOf = ({ file, module }: Task): string => file ?? graph.modules.get(module)?.dir ?? '.';
  const owners = path === undefined ? [] : graph.ownersOf(path).map(({ name }) => name);
  const readings: ((task: Task) => boolean)[] = [
    (task) => path !== undefined && isWithin(path, placeOf(task)),
    ({ file, module }) => file === undefined && owners.includes(module),
    ({ module }) => module === typed,
    ({ file }) => path === undefined && file?.includes(typed) === true,
  ];
  return (
    readings
      .map((fits) => listed.filter(({ task }) => fits(task)))
      .find(({ length }) => length > 0) ?? []
  );
}
