import { afterChangesTo, count, listSome, summarize } from '@affected/report';
import type { HookCall } from './hooks.ts';
import { forgetCured } from './known-failures.ts';
import {
  describeUnfinished,
  isFirstMention,
  labelsOf,
  markTold,
  mentionOld,
  newFailures,
  notVerified,
  troublesIn,
  withoutBaseline,
} from './news.ts';
import type { HookAnswer, HookEvent } from './protocol.ts';
import { NO_WORK, type Notes } from './session.ts';

const MAX_BLOCKS = 3;

/** Stop: checks all of the session's work, and sends Claude back a bounded number of times. */
export async function beforeStop({
  engine,
  session,
  caller,
  event,
  begin,
  hangUp,
  calledAtMs,
  timeLeftMs,
}: HookCall): Promise<HookAnswer> {
  const check = begin(async () => {
    const work = await session.wholeWork(caller.env);
    // After a prompt that changed nothing, a failure cannot block, so it need not be confirmed.
    const isUnchanged = session.digestOfWork(work) === session.notes.stop?.endedAt;
    return { ...work, reuse: isUnchanged ? 'all' : 'passes' };
  });
  await check.until(() => false, timeLeftMs());
  if (hangUp.aborted) return {};

  const verdict = check.verdict();
  const { records } = engine.state;
  const unfinished = describeUnfinished(verdict);
  const { selection, changedOutside = [] } = check.plan ?? {};
  const work = session.digestOfWork({
    ...selection,
    files: [...verdict.changed, ...changedOutside],
  });

  return session.update((notes): HookAnswer => {
    const failures = newFailures(notes, verdict, records);
    forgetCured(notes.old, verdict.tasks);
    const release = reasonToLetGo(notes, event, work);
    const stop = {
      ...notes.stop,
      prompt: event.prompt,
      blocks: event.repeatedStop ? (notes.stop?.blocks ?? 0) : 0,
    };

    if (failures.length > 0 && release === undefined) {
      notes.stop = { ...stop, blocks: stop.blocks + 1, blockedAt: work };
      markTold(notes, verdict, records);
      const place = event.elsewhere ? ` in ${engine.root}` : '';
      return {
        block: summarize(failures, {
          when: afterChangesTo(verdict.changed) + place,
          files: verdict.changed,
          firstRuns: withoutBaseline(failures, notes.start?.timeMs ?? calledAtMs, records),
        }),
      };
    }
    // What an unfinished check finds later is still owed to Claude.
    const hasVerdict = check.plan !== undefined && unfinished === undefined;
    notes.stop = { ...stop, blockedAt: undefined, endedAt: hasVerdict ? work : stop.endedAt };

    const failing = listSome(labelsOf(failures), 3);
    const stillFailing = `affected: ${count(failures.length, 'test')} still failing (${failing}). Claude may stop because ${release}. See \`affected log\`.`;
    const troubles = troublesIn(verdict).filter((line) => isFirstMention(notes, line));
    const late = unfinished
      ? [`${unfinished} after ${event.waitSeconds} s; \`affected run\` waits for the verdict`]
      : [];
    const lines = [
      failures.length > 0 && isFirstMention(notes, `${work} ${failing}`) ? stillFailing : [],
      notVerified([...troubles, ...late]),
      mentionOld(notes, verdict, records),
    ];
    return { notice: lines.flat().join('\n') };
  });
}

function reasonToLetGo(
  { stop }: Notes,
  { repeatedStop, prompt }: HookEvent,
  work: string,
): string | undefined {
  if (repeatedStop && (!stop || stop.prompt !== prompt))
    return 'the count of earlier blocks is lost';
  if (work === stop?.blockedAt) return 'nothing changed since it was last sent back';
  if (work === NO_WORK || work === stop?.endedAt) return 'nothing changed during this prompt';
  const isSpent = repeatedStop && (stop?.blocks ?? 0) >= MAX_BLOCKS;
  return isSpent ? `it was sent back ${MAX_BLOCKS} times` : undefined;
}
