import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { TaskResult } from '@affected/core';
import { addFailures } from './blame/known-failures.ts';
import type { HookCall } from './hooks.ts';
import { inTime } from './in-time.ts';
import type { HookAnswer } from './protocol.ts';

/** SessionStart: notes the tree and what is known to fail in it, once for each session. */
export async function sessionStart(call: HookCall): Promise<HookAnswer> {
  const { engine, session, caller, event, objector } = call;
  if (event.session === undefined) session.forget();
  if (!session.baseline.start) {
    await engine.state.sweep(caller.env);
    objector.noteStart(session.id ?? '');
    await session.baseline.noteStart(caller.env);
    const { records } = engine.state;
    if (records.hasFailures()) {
      const standing = await standingFailures(call);
      session.update(() => addFailures(session.table('old'), standing, records));
    }
  }
  // Also after compacting, which may have dropped it.
  return { context: greeting(engine.root) };
}

function greeting(root: string): string {
  const isLocal = existsSync(join(root, 'node_modules', '.bin', 'affected'));
  return (
    'The tests and checks that your edits affect run by themselves, after edits and before you stop; you hear only of problems.\n' +
    `To test now, use \`${isLocal ? 'npx ' : ''}affected run\`: it runs only what the changes can reach, so it is quicker than the whole suite.`
  );
}

/** Runs no test. An answer that comes late could be about Claude's edits, so it does not count. */
async function standingFailures({ engine, caller, timeLeftMs }: HookCall): Promise<TaskResult[]> {
  const planned = engine.plan({
    ...caller,
    selection: () => Promise.resolve({ files: [], failing: true, reuse: 'all' }),
  });
  // If it goes wrong, the first check says why.
  const verdict = await inTime(planned, timeLeftMs()).catch(() => undefined);
  return verdict?.tasks ?? [];
}
