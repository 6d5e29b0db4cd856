import { once } from 'node:events';
import { messageOf, UserError, type TaskResult } from '@affected/core';
import { afterChangesTo, summarize } from '@affected/report';
import type { HookCall } from './hooks.ts';
import { forgetCured } from './known-failures.ts';
import {
  describeUnfinished,
  isFirstMention,
  markTold,
  mentionOld,
  notVerified,
  troublesIn,
  untoldFailures,
  withoutBaseline,
} from './news.ts';
import type { HookAnswer } from './protocol.ts';

/** PostToolUse: formats the file, then answers at the first new failure, when all is done, or in time. */
export async function afterEdit(call: HookCall): Promise<HookAnswer> {
  const { session, event, begin, timeLeftMs } = call;
  const { file } = event;
  const { records } = call.engine.state;
  const formatTrouble = await formatInTime(call);
  session.update((notes) => {
    if (file && !notes.edited.includes(file)) notes.edited.push(file);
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
      untoldFailures(before, verdict, records).length > 0 ||
      (pending.length > 0 && pending.every(isSlow))
    );
  }, timeLeftMs());
  if (call.hangUp.aborted) return {};

  const verdict = check.verdict();
  return session.update((notes): HookAnswer => {
    const failures = untoldFailures(notes, verdict, records);
    forgetCured(notes.old, verdict.tasks);
    if (check.plan) markTold(notes, verdict, records);
    if (failures.length > 0) {
      // A failure from an earlier edit's run, or from a shell edit, must not be pinned on this file.
      const isOnlyCause =
        file !== undefined &&
        failures.every(({ task }) => !task.cached && task.reason.includes(file));
      const files = isOnlyCause ? [file] : verdict.changed;
      const when = files.length === 1 && file ? `after the edit to ${file}` : afterChangesTo(files);
      const firstRuns = withoutBaseline(failures, notes.start?.timeMs ?? call.calledAtMs, records);
      return { block: summarize(failures, { when, files, firstRuns }) };
    }

    // Claude reads silence as a pass, so it hears of a trouble once for each file. The user hears once.
    const troubles = troublesIn(verdict).filter((line) => isFirstMention(notes, `${file} ${line}`));
    const forUser = troubles.filter((line) => isFirstMention(notes, line));
    const unfinished = describeUnfinished(verdict);
    const waiting = unfinished ? [`${unfinished}; a later hook reports any failure`] : [];
    const formatting = formatTrouble.filter((line) =>
      isFirstMention(notes, line.replace(file ?? '', '')),
    );
    return {
      context: [
        ...notVerified([...troubles, ...waiting]),
        ...mentionOld(notes, verdict, records),
      ].join('\n'),
      notice: [...notVerified(forUser), ...formatting].join('\n'),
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
  const deadline = AbortSignal.timeout(timeLeftMs());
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
