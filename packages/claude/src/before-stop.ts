import { taskKey } from '@affected/core';
import {
  afterChangesTo,
  count,
  countFailures,
  failuresIn,
  identityOf,
  labelOf,
  listSome,
  summarize,
  SUMMARY_LIMIT,
  type TaskFailure,
} from '@affected/report';
import type { Check } from '@affected/scheduler';
import { Blame, type Judgement } from './blame/blame.ts';
import { replaceFailures } from './blame/known-failures.ts';
import type { HookCall } from './hooks.ts';
import {
  caveats,
  describeUnfinished,
  labelsOf,
  learn,
  mentionOthers,
  notVerified,
  troublesIn,
} from './news.ts';
import type { HookAnswer, HookEvent, Report } from './protocol.ts';
import type { AgentNotes } from './session/notes.ts';
import type { Session } from './session/session.ts';
import { NO_WORK, Work, type Changes } from './session/work.ts';
import { tidyEdited } from './tidy.ts';

const MAX_BLOCKS = 3;
/** The part of the wait that fixing may take, and formatting too. The checks need the rest. */
const TIDYING_SHARE = 1 / 4;

/** Stop and SubagentStop: checks all of the agent's work, and sends it back a bounded number of times. */
export async function beforeStop(call: HookCall): Promise<HookAnswer> {
  const { engine, session, event, timeLeftMs } = call;
  const { rewritten, notices } = await tidyEdited(call, timeLeftMs() * TIDYING_SHARE);
  const work = new Work(call, rewritten);
  const check = beginCheck(call, work);
  const blame = new Blame(call, check, work);
  // Judging starts the comparisons of findings, for which slow tests could leave no time.
  const judgeArrivals = blame.judgeArrivals();
  await check.until(() => {
    judgeArrivals(check.verdict().tasks);
    return false;
  }, timeLeftMs());
  await blame.compareFindings();
  if (call.hangUp.aborted) return {};

  const [judgement, changes] = [blame.judge(), work.changes()];
  const { failures } = judgement;
  const { records } = engine.state;
  const own = [...changes.own.keys()].sort();
  const files = work.lasting(own);
  const { selection, changedOutside = [] } = check.plan ?? {};
  const inputs = [...own, ...changedOutside];
  const state = work.digest({ ...selection, files: inputs });
  const objection = objectionTo(call, work, changes);
  const isDoubtful = ({ task }: TaskFailure): boolean =>
    judgement.doubts.has(taskKey(task)) && !changes.own.has(task.file ?? '');

  return session.update((agent): HookAnswer => {
    learn(session, check, judgement, records);
    const excused = session.table('excused');
    const isExcused = (failure: TaskFailure): boolean =>
      isDoubtful(failure) && excused.has(identityOf(failure));
    const isIdle =
      state === NO_WORK ||
      state === agent.stop?.endedAt ||
      (failures.length > 0 && work.isIdleSince(agent.stop?.endedMs ?? 0, inputs));
    const release = reasonToLetGo(agent, event, {
      state,
      isIdle,
      areAllExcused: failures.every(isExcused),
    });
    const blocks = event.repeatedStop ? (agent.stop?.blocks ?? 0) : 0;
    const stop = { ...agent.stop, prompt: event.prompt, blocks };
    Object.assign(agent, { message: undefined, sent: [], isDone: false });

    if (failures.length > 0 && release === undefined) {
      agent.stop = { ...stop, blocks: blocks + 1, blockedAt: state };
      replaceFailures(session.table('told'), judgement.tasks, records);
      const when = afterChangesTo(files) + (event.elsewhere ? ` in ${engine.root}` : '');
      const lead = objection ? `${objection}\n\n` : '';
      const occasion = { when, files, ...caveats(failures, judgement) };
      const block = lead + summarize(failures, occasion, SUMMARY_LIMIT - lead.length);
      return { block, notice: notices.join('\n') };
    }
    if (objection) {
      agent.stop = stop;
      return { block: objection, notice: notices.join('\n') };
    }

    // What an unfinished check finds later is still owed to Claude.
    const unfinished = describeUnfinished(check.verdict(), judgement);
    const hasVerdict = check.plan !== undefined && unfinished === undefined;
    if (stop.blockedAt !== undefined)
      for (const failure of failures.filter(isDoubtful)) excused.set(identityOf(failure), true);
    agent.stop = {
      ...stop,
      blockedAt: undefined,
      // With no work the time says nothing, and would cost a write at every Stop.
      ...(hasVerdict && { endedAt: state, endedMs: own.length > 0 ? Date.now() : stop.endedMs }),
    };
    agent.isDone = true;

    const failing = listSome(labelsOf(failures), 3);
    const stillFailing = `affected: ${countFailures(failures)} still failing (${failing}). Claude may stop because ${release}. See \`affected log\`.`;
    const troubles = troublesIn(check, judgement);
    const late = unfinished
      ? [`${unfinished} after ${event.waitSeconds} s; \`affected run\` waits for the verdict`]
      : [];
    const lines = [
      failures.length > 0 && session.isFirstMention(`${state} ${failing}`) ? stillFailing : [],
      notVerified([...troubles.filter((line) => session.isFirstMention(line)), ...late]),
      mentionFlaky(session, judgement),
      mentionOthers(session, judgement),
      notices,
    ];
    return {
      notice: lines.flat().join('\n'),
      report: reportOf(files, judgement, [...troubles, ...(unfinished ? [unfinished] : [])]),
    };
  });
}

function beginCheck({ begin, session }: HookCall, work: Work): Check {
  return begin({
    confirm: true,
    selection: async () => {
      const own = await work.selection();
      const state = work.digest(own);
      // After a prompt that changed nothing, a failure cannot block, so it need not be confirmed.
      if (state === session.agentNotes.stop?.endedAt) return { ...own, reuse: 'all' };
      // No other hook will check what the user changed, which an interrupted command may have.
      const byUser = state === NO_WORK ? [] : work.changes().byUser;
      return { ...own, files: [...own.files, ...byUser], reuse: 'passes' };
    },
  });
}

function objectionTo(
  { objector, session, event }: HookCall,
  work: Work,
  { own, peers, pulled }: Changes,
): string | undefined {
  if (event.name !== 'Stop') return undefined;
  const others = new Set([...peers.keys(), ...pulled]);
  const isByOthers = (file: string): boolean =>
    others.has(file) || (!own.has(file) && work.predatesTurn(file));
  return objector.objection(session.id ?? '', event.prompt, isByOthers);
}

function reasonToLetGo(
  { stop }: AgentNotes,
  { repeatedStop, prompt }: HookEvent,
  { state, isIdle, areAllExcused }: { state: string; isIdle: boolean; areAllExcused: boolean },
): string | undefined {
  if (repeatedStop && (!stop || stop.prompt !== prompt))
    return 'the count of earlier blocks is lost';
  if (state === stop?.blockedAt) return 'nothing changed since it was last sent back';
  if (isIdle) return 'nothing changed during this prompt';
  if (areAllExcused) return 'it was sent back before, and may not be the cause';
  const isSpent = repeatedStop && (stop?.blocks ?? 0) >= MAX_BLOCKS;
  return isSpent ? `it was sent back ${MAX_BLOCKS} times` : undefined;
}

function mentionFlaky(session: Session, { tasks }: Judgement): string[] {
  const labels = tasks
    .filter((task) => task.flaky && session.isFirstMention(`flaky ${taskKey(task)}`))
    .map(labelOf);
  if (labels.length === 0) return [];
  return [
    `affected: ${count(labels.length, 'flaky task')} both failed and passed on the same files (${listSome(labels, 3)}).`,
  ];
}

function reportOf(changed: string[], judgement: Judgement, unverified: string[]): Report {
  const { tasks, old, foreign } = judgement;
  const flaky = tasks.filter((task) => task.flaky).map((task) => `${labelOf(task)} (flaky)`);
  return {
    changed,
    passed: tasks.filter((task) => task.status === 'passed' && !task.flaky).length,
    failing: [...labelsOf([...failuresIn(tasks), ...old, ...foreign]), ...flaky],
    unverified,
  };
}
