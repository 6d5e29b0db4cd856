import {
  OUTLINE,
  perObject,
  splitInput,
  taskKey,
  type Footprint,
  type TaskResult,
} from '@affected/core';
import type { Explanation, HoldingPass, Link } from '@affected/core/explanation';
import { attemptsIn } from '../evidence.ts';
import type { Plan } from '../plan.ts';
import type { State } from '../state.ts';
import { chainTo } from './chain.ts';
import { filesReadIn, holdingPassOf, type Listed } from './holding.ts';

export type { Listed };

const affectedIn = perObject(({ graph, selection }: Plan) => graph.affectedBy(selection.files));

/** Why the plan runs a task, or the evidence on which it does not. */
export async function explain(state: State, plan: Plan, listed: Listed): Promise<Explanation> {
  const { task } = listed;
  const key = taskKey(task);
  const result = plan.steps.find((step) => step.key === key)?.result;
  const outcome = outcomeOf(result, task.ending?.status === 'excluded');
  const isSkipped = outcome === 'cached' || outcome === 'unaffected';
  const footprint = isSkipped ? await holdingPassOf(state, plan, listed) : undefined;
  return {
    kind: task.kind,
    module: task.module,
    file: task.file,
    outcome,
    reason:
      result?.reason ??
      (outcome === 'excluded' ? task.ending?.note : undefined) ??
      'no change reaches it',
    chain: result && outcome === 'runs' ? chainOf(state, plan, listed, result.reason) : [],
    modules: [...plan.graph.closureOf(task.module)],
    pass: footprint && (await describePass(plan, listed, footprint)),
  };
}

function outcomeOf(result: TaskResult | undefined, isExcluded: boolean): Explanation['outcome'] {
  if (isExcluded || result?.status === 'excluded') return 'excluded';
  if (!result) return 'unaffected';
  if (result.status === 'pending') return 'runs';
  return result.status === 'passed' ? 'cached' : 'unverified';
}

/** Starts from the change that the plan's reason names, so that the two never disagree. */
function chainOf({ records }: State, plan: Plan, { task, suite }: Listed, reason: string): Link[] {
  const footprint = attemptsIn(records.historyOf(taskKey(task)))[0]?.footprint;
  const [cause] = (footprint ? plan.evidence.differences(task, suite, footprint) : [])
    .flatMap(({ input, code }) => (input ? [{ input, code, subject: splitInput(input)[1] }] : []))
    .filter(({ subject }) => reason.includes(` ${subject}`) || reason.startsWith(`${subject} `))
    .sort((a, b) => b.subject.length - a.subject.length);
  const changed = cause?.subject ?? affectedIn(plan).reachOf(task)?.changed;
  if (changed === undefined) return [];
  const isRecorded =
    cause?.code !== undefined ||
    (footprint?.facts.some(([input]) => input === cause?.input) ?? false);
  const name = /^entered (.+\(\) in .+)/s.exec(reason)?.[1] ?? changed;
  return [{ relation: 'changed', name }, ...chainTo(task, changed, plan.graph, isRecorded)];
}

async function describePass(
  { evidence, selection, graph }: Plan,
  { task, suite }: Listed,
  footprint: Footprint,
): Promise<HoldingPass> {
  const { code, facts, blind, scope } = footprint;
  const enteredIn = (parts: object): string[] =>
    Object.keys(parts).filter((key) => key !== OUTLINE);
  const editedElsewhere: HoldingPass['editedElsewhere'] = [];
  for (const { code: one } of evidence.differences(task, suite, footprint)) {
    if (!one) continue;
    const shape = await evidence.shapeOf(task, suite, footprint, one);
    const names = enteredIn(one.parts).flatMap((key) => shape?.[key]?.name || []);
    editedElsewhere.push({ file: one.file, entered: [...new Set(names)] });
  }
  const named = new Set([...code.map(({ file }) => file), ...filesReadIn(footprint)]);
  const wasUsed = (file: string): boolean =>
    named.has(file) ||
    (blind !== undefined && graph.ownersOf(file).some(({ name }) => name in scope));
  const edited = new Set(editedElsewhere.map(({ file }) => file));
  const others = selection.files.filter((file) => !edited.has(file));
  return {
    sourceFiles: code.length,
    functions: code.flatMap(({ parts }) => enteredIn(parts)).length,
    otherInputs: facts.length,
    blind,
    editedElsewhere,
    passedWith: others.filter(wasUsed),
    unused: others.filter((file) => !wasUsed(file)),
  };
}
