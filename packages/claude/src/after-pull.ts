import { changesBetween } from '@affected/cache';
import { taskKey, type TaskResult } from '@affected/core';
import { couldCause } from './blame/causes.ts';
import { addFailures } from './blame/known-failures.ts';
import type { HookCall } from './hooks.ts';
import type { Changes } from './session/work.ts';

/**
 * Runs in the background what a pull has reached, to learn what it broke before Claude's next edit
 * reaches the same tests. It gives up when the tree changes.
 */
export function noteWhatPullBroke(
  { engine, session, caller, afterPull }: HookCall,
  changes: Changes,
): void {
  const { state } = engine;
  const asPulled = state.snapshot();
  const suspects = [...changes.own.keys(), ...changes.peers.keys()];
  const check = engine.check({
    ...caller,
    early: true,
    selection: () => Promise.resolve({ files: changes.pulled, reuse: 'all' }),
  });
  afterPull.add(check);
  void check.done.then(() => afterPull.delete(check));

  let compared = asPulled;
  const noted = new Set<TaskResult>();
  check.onUpdate(() => {
    const now = state.snapshot();
    const changed = now === compared ? [] : changesBetween(asPulled, (compared = now));
    if (changed.some((file) => !state.outputs.explains(file))) check.cancel();
    const { plan, cancelled } = check;
    const failed = check
      .verdict()
      .tasks.filter((task) => task.status === 'failed' && !noted.has(task) && noted.add(task));
    if (cancelled || !plan || failed.length === 0) return;
    const keys = new Set(failed.map(taskKey));
    const mayBeOurs = couldCause(suspects, plan, state.records);
    for (const step of plan.steps) if (keys.has(step.key) && mayBeOurs(step)) keys.delete(step.key);
    const inherited = failed.filter((task) => keys.has(taskKey(task)));
    session.update(() => addFailures(session.table('foreign'), inherited, state.records));
  });
}
