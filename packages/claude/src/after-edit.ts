import { once } from 'node:events';
import { messageOf, UserError, type TaskResult } from '@affected/core';
import { afterChangesTo, summarize } from '@affected/report';
import type { HookCall } from './hooks.ts';
import {
  describeUnfinished,
  isFirstMention,
  markTold,
  notVerified,
  troublesIn,
  untoldFailures,
} from './news.ts';
import type { HookAnswer } from './protocol.ts';

/** PostToolUse: formats the file, then answers at the first new failure, when all is done, or in time. */
export async function afterEdit(call: HookCall): Promise<HookAnswer> {
  const { session, event, begin, timeLeftMs } = call;
  const { file } = event;
  const formatTrouble = await formatInTime(call);
  session.update((notes) => {
    if (file && !notes.edited.includes(file)) notes.edited.push(file);
    // A payload typed by hand has no session in which anything could have been told.
    if (event.session === undefined)
      Object.assign(notes, { told: {}, mentioned: [], edited: file ? [file] : [] });
  });

  const check = begin(() => {
    if (event.session !== undefined) session.noteStart(true);
    return Promise.resolve({ ...session.work(), reuse: 'all' });
  });
  const isSlow = ({ durationMs = 0 }: TaskResult): boolean => durationMs > event.waitSeconds * 1000;
  const before = session.notes;
  await check.until(() => {
    const verdict = check.verdict();
    const pending = verdict.tasks.filter(({ status }) => status === 'pending');
    return (
      untoldFailures(before, verdict).length > 0 || (pending.length > 0 && pending.every(isSlow))
    );
  }, timeLeftMs());

  const verdict = check.verdict();
  return session.update((notes): HookAnswer => {
    const failures = untoldFailures(notes, verdict);
    if (check.plan) markTold(notes, verdict);
    if (failures.length > 0) {
      // A failure from an earlier edit's run, or from a shell edit, must not be pinned on this file.
      const isOnlyCause =
        file !== undefined &&
        failures.every(({ task }) => !task.cached && task.reason.includes(file));
      const files = isOnlyCause ? [file] : verdict.changed;
      const when = files.length === 1 && file ? `after the edit to ${file}` : afterChangesTo(files);
      return { block: summarize(failures, { when, files }) };
    }

    const troubles = troublesIn(verdict).filter((line) => isFirstMention(notes, line));
    const unfinished = describeUnfinished(verdict);
    const waiting =
      unfinished && isFirstMention(notes, unfinished)
        ? [`${unfinished}; a later hook reports any failure`]
        : [];
    const formatting = formatTrouble.filter((line) =>
      isFirstMention(notes, line.replace(file ?? '', '')),
    );
    return {
      context: notVerified([...troubles, ...waiting]),
      notice: [notVerified(troubles) ?? [], formatting].flat().join('\n'),
    };
  });
}

/** A file is never rewritten after the hook has answered. Returns what went wrong, if anything. */
async function formatInTime({
  engine,
  caller,
  event: { file },
  timeLeftMs,
}: HookCall): Promise<string[]> {
  if (!file) return [];
  const deadline = AbortSignal.timeout(Math.max(timeLeftMs(), 0));
  try {
    await Promise.race([engine.format(file, caller, deadline), once(deadline, 'abort')]);
    return [];
  } catch (error) {
    // A broken config file is the check's to report.
    return error instanceof UserError
      ? []
      : [`affected: ${file} was not formatted: ${messageOf(error)}`];
  }
}
