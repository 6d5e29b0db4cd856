import { messageOf, UserError } from '@affected/core';
import type { Project } from '@affected/scheduler';
import type { HookCall } from './hooks.ts';
import { inTime } from './in-time.ts';

export interface Tidied {
  rewritten: string[];
  /** For the user, each once. */
  notices: string[];
}

/**
 * Formats the files that the agent has edited since the last time. At Stop the linters mend them
 * first, if the project asks for that. Each of the two may take `timeMs`.
 */
export async function tidyEdited(call: HookCall, timeMs: number): Promise<Tidied> {
  const { engine, session, caller, event } = call;
  const isStop = event.name === 'Stop' || event.name === 'SubagentStop';
  const [unfixed, unformatted] = session.update(() => [
    isStop ? session.table('unfixed').drain() : [],
    session.table('unformatted').drain(),
  ]);
  const tidied: Tidied = { rewritten: [], notices: [] };
  if (unfixed.length + unformatted.length === 0) return tidied;

  const deadline = performance.now() + timeMs;
  // A broken config file is the check's to report.
  const project = await inTime(engine.project(caller), timeMs).catch(() => undefined);
  if (!project) return tidied;
  const fixes = project.config.lintFixes && unfixed.length > 0;
  if (fixes) await rewrite(call, project, unfixed, 'fixed', deadline, tidied);
  const files = new Set([...unformatted, ...tidied.rewritten]);
  await rewrite(call, project, files, 'formatted', deadline + (fixes ? timeMs : 0), tidied);
  return tidied;
}

/** A file is never rewritten after the hook has answered. */
async function rewrite(
  { engine, session, hangUp }: HookCall,
  project: Project,
  files: Iterable<string>,
  how: 'formatted' | 'fixed',
  deadline: number,
  { rewritten, notices }: Tidied,
): Promise<void> {
  const tools = how === 'fixed' ? engine.fixers : engine.formatters;
  const late = new AbortController();
  const giveUp = (): void => late.abort();
  hangUp.addEventListener('abort', giveUp);
  for (const file of files) {
    if (hangUp.aborted || late.signal.aborted) break;
    try {
      const timeLeftMs = Math.max(deadline - performance.now(), 0);
      const changed = await inTime(tools.rewrite(file, project, late.signal), timeLeftMs);
      if (changed === undefined) giveUp();
      else if (changed) rewritten.push(file);
    } catch (error) {
      const problem = `was not ${how}: ${messageOf(error)}`;
      const isNews =
        !(error instanceof UserError) &&
        session.update(() => session.isFirstMention(problem.replace(file, '')));
      if (isNews) notices.push(`affected: ${file} ${problem}`);
    }
  }
  hangUp.removeEventListener('abort', giveUp);
}
