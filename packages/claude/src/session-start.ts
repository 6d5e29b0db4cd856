import { once } from 'node:events';
import type { TaskResult } from '@affected/core';
import type { HookCall } from './hooks.ts';
import { knownFrom } from './known-failures.ts';
import type { HookAnswer } from './protocol.ts';

/** SessionStart: notes the tree and what is known to fail in it, once for each session. */
export async function sessionStart(call: HookCall): Promise<HookAnswer> {
  const { engine, session, caller, event } = call;
  if (event.session === undefined) session.forget();
  if (session.notes.start) return {};
  await engine.state.sweep(caller.env);
  session.noteStart(false);
  const { records } = engine.state;
  if (records.hasFailures()) {
    const old = knownFrom(await standingFailures(call), records);
    session.update((notes) => (notes.old = old));
  }
  return {};
}

/** Runs no test. An answer that comes late could be about Claude's edits, so it does not count. */
async function standingFailures({ engine, caller, timeLeftMs }: HookCall): Promise<TaskResult[]> {
  const planned = engine
    .plan({
      ...caller,
      selection: () => Promise.resolve({ files: [], failing: true, reuse: 'all' }),
    })
    // If it goes wrong, the first check says why.
    .then(
      ({ tasks }) => tasks,
      () => [],
    );
  const late = once(AbortSignal.timeout(timeLeftMs()), 'abort').then(() => []);
  return Promise.race([planned, late]);
}
