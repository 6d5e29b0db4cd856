import { messageOf, statusOf, UserError } from '@affected/core';
import type { RunReport } from '@affected/core/explanation';
import { listSome } from '@affected/report';
import type { Plan } from '@affected/scheduler';
import { unreachedCode } from '@affected/scheduler/explain';
import { textAt } from '@affected/workspace';
import { checkFormatting, fix, formatTasks } from './commands/formatting.ts';
import type { Choice, ChoosingRequest } from './commands/selection.ts';
import type { Invocation } from './invocation.ts';
import { showProgress } from './progress.ts';

export interface VerifyOptions {
  fix?: boolean | undefined;
  /** Shows no progress. */
  quiet?: boolean | undefined;
}

/** One whole run, as `run` and `watch` make it. The plan is the one that the report rests on. */
export async function verify(
  request: ChoosingRequest,
  options: VerifyOptions,
  invocation: Invocation,
): Promise<{ report: RunReport; plan: Plan }> {
  const { hangUp } = invocation;
  const engine = invocation.engine();
  const notes = options.fix ? await fixFirst(request, invocation) : [];

  let choice: Choice | undefined;
  const check = engine.check({
    ...request,
    selection: async () => (choice = await request.selection()),
  });
  const cancel = (): void => check.cancel();
  hangUp.addEventListener('abort', cancel);
  if (hangUp.aborted) cancel();
  const endProgress = options.quiet ? undefined : showProgress(check, invocation);
  try {
    await check.done;
    if (check.error !== undefined) throw new UserError(messageOf(check.error));
    const [{ plan }, verdict] = [check, check.verdict()];
    if (!plan || !choice || check.cancelled || verdict.status === 'pending')
      throw new UserError('the check was stopped before it had a verdict');

    const { files, edited, since } = choice;
    const changed = new Set(files);
    const hasEveryTest = !request.shard && request.kinds?.includes('test') !== false;
    const [formatting, unreached] = await Promise.all([
      checkFormatting(
        formatTasks(edited, request, engine, plan.project),
        engine,
        plan.project,
        hangUp,
      ),
      unreachedCode(
        engine.state,
        plan,
        hasEveryTest ? edited.filter((file) => changed.has(file)) : [],
        (suspects) => textAt(engine.root, request.env, since, suspects),
      ),
    ]);
    const tasks = [...verdict.tasks, ...formatting];
    const report: RunReport = {
      status: statusOf(tasks),
      changed: verdict.changed,
      notes: [...verdict.notes, ...notes],
      tasks,
      savedMs: tasks.reduce(
        (sum, { cached, durationMs = 0 }) => sum + (cached ? durationMs : 0),
        0,
      ),
      unreached,
    };
    return { report, plan };
  } finally {
    hangUp.removeEventListener('abort', cancel);
    endProgress?.();
  }
}

async function fixFirst(
  request: ChoosingRequest,
  { engine, hangUp }: Invocation,
): Promise<string[]> {
  await engine().state.sweep(request.env);
  const rewritten = await fix((await request.selection()).edited, request, engine(), hangUp);
  return rewritten.length > 0 ? [`Rewrote ${listSome(rewritten, 10)}.`] : [];
}
