import type { Attempt } from '@affected/cache';
import { BUILD, withoutOutages, type Ending, type Usage } from '@affected/core';
import { withoutDiskTrouble } from '@affected/workspace';
import type { Outcome } from './job.ts';
import type { Plan, Step } from './plan.ts';
import { record } from './recording.ts';
import type { State } from './state.ts';

export type Finished = Extract<Outcome, { attempt: Attempt }>;

/** What a runner's report of one task proves. */
export function finish(
  state: State,
  plan: Plan,
  { key, task, earlier, waitsFor = [] }: Step,
  report: { ending: Ending; usage: Usage; durationMs: number },
): Finished {
  const { usage, durationMs } = report;
  const ending = withoutDiskTrouble(
    withoutOutages(report.ending, usage),
    state.root,
    plan.project.context.env,
  );
  const { footprint, touched } = record(state, plan, task, usage, plan.mark);
  const turned = (from: Ending['status'], to: Ending['status']): boolean =>
    earlier?.ending.status === from && ending.status === to;
  const isFlaky = earlier?.flaky === true || (task.kind !== BUILD && turned('failed', 'passed'));
  const attempt: Attempt = {
    ending,
    footprint,
    durationMs,
    flaky: isFlaky || undefined,
    disproves: (!isFlaky && turned('passed', 'failed')) || undefined,
  };
  if (touched.length > 0) return { kind: 'disturbed', attempt, touched };

  const unbuilt = plan.builds
    .named(usage.needs)
    .filter(
      (build) => build.key !== key && !waitsFor.includes(build.key) && !plan.builds.holds(build),
    )
    .map((build) => build.key);
  return unbuilt.length > 0
    ? { kind: 'premature', attempt, unbuilt }
    : { kind: 'ran', attempt, generation: plan.project.generation };
}
