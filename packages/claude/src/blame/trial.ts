import { filesAmong, taskKey, type Footprint, type TaskResult } from '@affected/core';
import { failuresIn, type TaskFailure } from '@affected/report';
import type { Plan, Step } from '@affected/scheduler';
import type { HookCall } from '../hooks.ts';
import type { Changes } from '../session/work.ts';
import type { Judgement } from './blame.ts';
import { couldCause } from './causes.ts';
import { Comparer, newFindings } from './findings.ts';
import { unknownAmong, type Known } from './known-failures.ts';

/** Weighs the failures of one plan against what each party has changed. */
export class Trial {
  readonly plan: Plan;
  readonly #call: HookCall;
  readonly #changes: Changes;
  readonly #steps: ReadonlyMap<string, Step>;
  readonly #by: Record<'own' | 'peers' | 'outside', (step: Step) => boolean>;
  #comparer: Comparer | undefined;
  #toldToPeers: Known[] | undefined;

  constructor(call: HookCall, plan: Plan, changes: Changes) {
    this.plan = plan;
    this.#call = call;
    this.#changes = changes;
    this.#steps = new Map(plan.steps.map((step) => [step.key, step]));
    this.#by = {
      own: this.#couldCause([...changes.own.keys()]),
      peers: this.#couldCause([...changes.peers.keys()]),
      outside: this.#couldCause([...changes.pulled, ...changes.byUser]),
    };
  }

  /** Sorts the others into the judgement. Nothing while the task's findings are being compared. */
  ownFailures(result: TaskResult, judgement: Judgement): TaskFailure[] | undefined {
    const { engine, event, session } = this.#call;
    const { records, disk } = engine.state;
    const isStop = event.name === 'Stop' || event.name === 'SubagentStop';
    const all = failuresIn([result]).filter(({ waitsForStop }) => isStop || !waitsForStop);
    const recent = unknownAmong(all, session.table('old'), records);
    const step = this.#steps.get(taskKey(result));
    if (!step) return recent;

    if (step.suite.findingsBefore && !this.#restsOnOwnOutput(step)) {
      if (recent.length === 0 || (step.task.isLocal && !this.#by.own(step))) return [];
      this.#comparer ??= new Comparer(this.#call, this.plan, [...this.#changes.own.keys()].sort());
      const { before, done } = this.#comparer.comparisonOf(step);
      if (!before) return void judgement.comparing.push(done);
      if (before !== 'unknown') return newFindings(all, before, (file) => disk.read(file));
      judgement.doubts.set(step.key, 'no earlier result');
      return recent;
    }

    const [byPeers, byOutside] = [this.#by.peers(step), this.#by.outside(step)];
    const isCleared = (byPeers || byOutside) && !this.#by.own(step);
    if (isCleared && !byPeers) judgement.inherited.push(result);
    const own = isCleared ? [] : this.#withoutForeign(step, recent, byPeers);
    judgement.old.push(...without(all, recent));
    judgement.foreign.push(...without(recent, own));

    const { passes } = records.historyOf(step.key);
    if (passes.length === 0 && !session.table('old').has(step.key))
      judgement.doubts.set(step.key, 'no earlier result');
    else if (passes.length > 0 ? passes.every((one) => this.#othersChanged(step, one)) : byOutside)
      judgement.doubts.set(step.key, 'changed by others');
    return own;
  }

  #withoutForeign(step: Step, failures: TaskFailure[], byPeers: boolean): TaskFailure[] {
    const { engine, session } = this.#call;
    const { records } = engine.state;
    let own = unknownAmong(failures, session.table('foreign'), records);
    // Either could have caused it. It is the other's if that was told before this agent touched it.
    for (const told of byPeers ? (this.#toldToPeers ??= this.#askPeers()) : []) {
      const sinceMs = told.get(step.key)?.sinceMs;
      if (!sinceMs) continue;
      const earlier = [...this.#changes.own].filter(([, firstMs]) => firstMs <= sinceMs);
      if (!this.#couldCause(earlier.map(([file]) => file))(step))
        own = unknownAmong(own, told, records);
    }
    return own;
  }

  #askPeers(): Known[] {
    const claims = [...this.#changes.peers.values()].filter((claim) => claim !== undefined);
    const authors = new Map(claims.map((claim) => [`${claim.session} ${claim.agent}`, claim]));
    return [...authors.values()].map(({ session, agent }) =>
      this.#call.sessions.open(session, agent).table('told'),
    );
  }

  /** Whether a file that no agent has changed differs from that pass, even from before the session. */
  #othersChanged({ task, suite }: Step, pass: Footprint): boolean {
    const { tree, outputs } = this.#call.engine.state;
    const { own, peers } = this.#changes;
    const differences = this.plan.evidence.differences(task, suite, pass);
    return filesAmong(differences.flatMap(({ input }) => input ?? [])).some(
      (file) => tree.files.has(file) && !own.has(file) && !peers.has(file) && !outputs.has(file),
    );
  }

  /**
   * Whether a type check read what a build, a generator or an install may have made of the agent's
   * changes. Earlier texts do not undo that, so they would show the agent's errors too.
   */
  #restsOnOwnOutput(step: Step): boolean {
    const { engine, session, event } = this.#call;
    const { disk, tree, records } = engine.state;
    const facts = records.historyOf(step.key).setback?.footprint.facts;
    if (step.task.kind !== 'typecheck' || !facts) return false;
    const read = new Set(filesAmong(facts.map(([input]) => input)));
    // In a root that the session entered late, the first change came before the noted start.
    const startMs = Math.min(session.baseline.start?.timeMs ?? 0, event.turnStartMs ?? Infinity);
    return (
      [...read].some((file) => !tree.files.has(file) && disk.writtenAtMs(file) > startMs) &&
      this.#couldCause([...this.#changes.own.keys()].filter((file) => !read.has(file)))(step)
    );
  }

  #couldCause(files: readonly string[]): (step: Step) => boolean {
    return couldCause(files, this.plan, this.#call.engine.state.records);
  }
}

function without<T>(items: readonly T[], others: readonly T[]): T[] {
  const unwanted = new Set(others);
  return items.filter((item) => !unwanted.has(item));
}
