import { messageOf, perObject, type TaskResult } from '@affected/core';
import { FORMAT } from '@affected/core/explanation';
import type { Engine, Project, Request } from '@affected/scheduler';
import pLimit from 'p-limit';

interface FormatTask extends TaskResult {
  file: string;
}

/** A project lasts for as long as nothing on disk changes. */
const formattedIn = perObject<Project, Set<string>>(() => new Set());

/** One for each file that the project has a formatter for. The first shard takes them all. */
export function formatTasks(
  files: readonly string[],
  { kinds, shard }: Request,
  engine: Engine,
  project: Project,
): FormatTask[] {
  if (kinds?.includes(FORMAT) === false || (shard?.index ?? 1) > 1) return [];
  return files.flatMap((file): FormatTask[] => {
    const tool = engine.formatters.nameFor(file, project);
    if (!tool) return [];
    const module = project.graph([]).ownersOf(file)[0]?.name ?? '.';
    return [
      {
        kind: FORMAT,
        module,
        file,
        status: 'pending',
        cached: false,
        reason: `${tool} formats it`,
        failures: [],
      },
    ];
  });
}

export function checkFormatting(
  tasks: readonly FormatTask[],
  engine: Engine,
  project: Project,
  hangUp: AbortSignal,
): Promise<TaskResult[]> {
  const formatted = formattedIn(project);
  return pLimit(project.context.concurrency).map(tasks, async (task): Promise<TaskResult> => {
    const { file } = task;
    try {
      hangUp.throwIfAborted();
      const reason = engine.formatters.reasonToSkip(file, project);
      if (reason) return { ...task, status: 'excluded', reason };
      if (formatted.has(file) || !(await engine.formatters.wouldChange(file, project))) {
        formatted.add(file);
        return { ...task, status: 'passed' };
      }
      const name = engine.formatters.nameFor(file, project) ?? '';
      const message = 'Not formatted. `affected run --fix` rewrites it.';
      return { ...task, status: 'failed', failures: [{ name, message, file }] };
    } catch (error) {
      return { ...task, status: 'unverified', reason: `formatting: ${messageOf(error)}` };
    }
  });
}

/** Returns the files that it rewrote. */
export async function fix(
  files: readonly string[],
  request: Request,
  engine: Engine,
  hangUp: AbortSignal,
): Promise<string[]> {
  const project = await engine.project(request);
  const rewritten: string[] = [];
  for (const file of files) {
    if (hangUp.aborted) break;
    // The lint task and the format check meet the same trouble, and report it.
    const isFixed =
      project.config.lintFixes &&
      (await engine.fixers.rewrite(file, project, hangUp).catch(() => false));
    const isDue = await engine.formatters.wouldChange(file, project).catch(() => false);
    const isFormatted = isDue && (await engine.formatters.rewrite(file, project, hangUp));
    if (isFixed || isFormatted) rewritten.push(file);
  }
  return rewritten;
}
