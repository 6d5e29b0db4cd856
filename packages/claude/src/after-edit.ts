import type { TaskResult } from '@affected/core';
import { afterChangesTo, BRIEF_LIMIT, summarize, type TaskFailure } from '@affected/report';
import type { Check } from '@affected/scheduler';
import { noteWhatPullBroke } from './after-pull.ts';
import { Blame, type Judgement } from './blame/blame.ts';
import { replaceFailures } from './blame/known-failures.ts';
import type { HookCall } from './hooks.ts';
import {
  caveats,
  describeUnfinished,
  learn,
  mentionOthers,
  notVerified,
  troublesIn,
  untold,
} from './news.ts';
import type { HookAnswer } from './protocol.ts';
import type { AgentNotes } from './session/notes.ts';
import { Work } from './session/work.ts';
import { tidyEdited } from './tidy.ts';

/** Nine summaries in a row, with no green between them, share this many characters. */
const STREAK = { summaries: 9, characters: 3000 };
/** What a batch may take to find the results that are there already, once the wait is used up. */
const PLANNING_MS = 1000;
const FIXED = 'affected: later edits in the same message fixed the failures reported above.';

/** PostToolUse and PostToolBatch: answers at the first new failure, when all is done, or in time. */
export async function afterEdit(call: HookCall): Promise<HookAnswer> {
  const { engine, session, event } = call;
  const endsMessage = event.name === 'PostToolBatch' || !event.sendsBatches;
  const edited = noteEdits(call);
  // They would hold up the tests of this edit.
  if (edited.length > 0) for (const run of call.afterPull) run.cancel();
  const tidied = endsMessage ? await tidyEdited(call, event.waitSeconds * 1000) : undefined;

  const work = new Work(call, [...edited, ...(tidied?.rewritten ?? [])]);
  const check = call.begin({
    early: true,
    selection: async () => ({ ...(await work.selection()), reuse: 'all' }),
  });
  const blame = new Blame(call, check, work);
  await waitForNews(call, check, work, blame);
  if (work.justPulled && event.usedShell && call.isResident)
    noteWhatPullBroke(call, work.changes());
  if (call.hangUp.aborted) return {};

  const judgement = blame.judge();
  const { records } = engine.state;
  return session.update((agent): HookAnswer => {
    const failures = untold(judgement, session, records);
    learn(session, check, judgement, records);
    if (check.plan) replaceFailures(session.table('told'), judgement.tasks, records);
    const { waitedMs = 0, toldFailure = false } = agent.message ?? {};
    agent.message = endsMessage
      ? undefined
      : {
          waitedMs: waitedMs + Date.now() - call.calledAtMs,
          toldFailure: toldFailure || failures.length > 0,
        };
    const notice = tidied?.notices.join('\n');
    if (failures.length > 0) {
      const changed = work.lasting(check.verdict().changed);
      return { block: describeFailures(call, changed, failures, judgement, agent), notice };
    }

    const unfinished = describeUnfinished(check.verdict(), judgement);
    const isGreen = judgement.failures.length === 0 && unfinished === undefined;
    if (isGreen) agent.sent = [];
    // A command that changed nothing is owed no word on what is not verified.
    if (check.plan && !work.isNew) return { notice };

    const troubles = describeTroubles(call, check, judgement);
    const isFixed = endsMessage && toldFailure && isGreen && troubles.all.length === 0;
    const waiting =
      unfinished && endsMessage ? [`${unfinished}; a later hook reports any failure`] : [];
    return {
      context: [
        ...(isFixed ? [FIXED] : []),
        ...notVerified([...troubles.forClaude, ...waiting]),
        ...mentionOthers(session, judgement),
      ].join('\n'),
      notice: [...notVerified(troubles.forUser), ...(tidied?.notices ?? [])].join('\n'),
    };
  });
}

/** Returns the event's files that an edit tool has in fact written. */
function noteEdits({ engine, session, event }: HookCall): string[] {
  const { disk } = engine.state;
  const edited = session.table('edited');
  let { files } = event;
  disk.sweep(files);
  if (event.name === 'PostToolBatch') {
    // A batch lists refused edits too, and does not mark them.
    const before = session.baseline.exactSnapshot;
    const wasWritten = (file: string): boolean =>
      disk.writtenAtMs(file) > (event.turnStartMs ?? 0) &&
      (edited.has(file) || before?.get(file) !== disk.contentOf(file));
    files = files.filter(wasWritten);
  }
  session.update((agent) => {
    agent.isDone = false;
    for (const file of files) {
      if (!edited.has(file)) edited.set(file, disk.writtenAtMs(file));
      for (const kind of ['unformatted', 'unfixed'] as const) session.table(kind).set(file, true);
    }
  });
  return files;
}

async function waitForNews(call: HookCall, check: Check, work: Work, blame: Blame): Promise<void> {
  const { engine, session, event, timeLeftMs } = call;
  const agent = session.agentNotes;
  const isBatch = event.name === 'PostToolBatch';
  const isSlow = ({ durationMs = 0 }: TaskResult): boolean => durationMs > event.waitSeconds * 1000;
  const hasNews = (judge: (tasks: TaskResult[]) => Judgement): boolean => {
    const { tasks } = check.verdict();
    const judgement = judge(tasks);
    const pending = tasks.filter(({ status }) => status === 'pending');
    return (
      !work.isNew ||
      judgement.comparing.length > 0 ||
      untold(judgement, session, engine.state.records).length > 0 ||
      // Claude has a failure to act on already.
      (isBatch && agent.message?.toldFailure === true && judgement.failures.length > 0) ||
      (pending.length > 0 && pending.every(isSlow))
    );
  };
  if (isBatch) await check.until(() => true, Math.min(PLANNING_MS, event.waitSeconds * 1000));
  do {
    const judgeArrivals = blame.judgeArrivals();
    await check.until(() => hasNews(judgeArrivals), timeLeftMs());
  } while (await blame.compareFindings());
}

function describeFailures(
  { engine, event }: HookCall,
  changed: string[],
  failures: readonly TaskFailure[],
  judgement: Judgement,
  agent: AgentNotes,
): string {
  const [file, ...more] = event.files;
  // A failure from an earlier edit's run, or from a shell edit, must not be pinned on this file.
  const isOnlyCause =
    file !== undefined &&
    more.length === 0 &&
    failures.every(({ task }) => !task.cached && task.reason.includes(file));
  const files = isOnlyCause ? [file] : changed;
  const when =
    files.length === 1 && files[0] === file ? `after the edit to ${file}` : afterChangesTo(files);

  const earlier = agent.sent.slice(1 - STREAK.summaries);
  const spent = earlier.reduce((sum, length) => sum + Math.max(length, BRIEF_LIMIT), 0);
  const reserved = (STREAK.summaries - 1 - earlier.length) * BRIEF_LIMIT;
  const summary = summarize(
    failures,
    {
      when: when + (event.elsewhere ? ` in ${engine.root}` : ''),
      files,
      ...caveats(failures, judgement),
    },
    STREAK.characters - spent - reserved,
  );
  agent.sent = [...earlier, summary.length + 1];
  return summary;
}

/** Claude reads silence as a pass, so it hears of a trouble once for each file. The user hears once. */
function describeTroubles(
  { session, event }: HookCall,
  check: Check,
  judgement: Judgement,
): Record<'all' | 'forClaude' | 'forUser', string[]> {
  const all = troublesIn(check, judgement);
  const files = event.files.length > 0 ? event.files : ['a shell edit'];
  const forClaude = all.filter(
    (line) =>
      files.filter((file) => session.isFirstMention(`${session.agent} ${file} ${line}`)).length > 0,
  );
  return { all, forClaude, forUser: forClaude.filter((line) => session.isFirstMention(line)) };
}
