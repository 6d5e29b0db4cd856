import type { Attempt } from '@affected/cache';
import {
  BUILD,
  subjectOf,
  type Likelihood,
  type ModuleGraph,
  type Suite,
  type Task,
  type TaskResult,
} from '@affected/core';
import type { Mark } from '@affected/workspace';
import type { Builds } from './builds.ts';
import { attemptsIn, type Evidence, type Finding } from './evidence.ts';
import type { Project } from './project.ts';
import { isAudit, type Request, type Selection } from './request.ts';
import { resultOf } from './results.ts';
import type { Selector } from './selector.ts';
import type { Sharing } from './sharing.ts';
import type { State } from './state.ts';

/** A listed task. */
export interface Entry {
  key: string;
  task: Task;
  suite: Suite;
  parallelism: number;
}

interface Standing {
  result: TaskResult;
  /** The earlier run that holds for the bytes on disk, whether or not it stands in for a new one. */
  earlier?: Attempt | undefined;
  /** The keys of the builds that must pass before anything can be said of it. */
  waitsFor?: string[];
}

/** A selected task: settled already, or pending. */
export interface Step extends Entry, Standing {
  likelihood: Likelihood;
}

export interface Plan {
  /** Taken right after the sweep that the plan rests on. */
  mark: Mark;
  project: Project;
  evidence: Evidence;
  graph: ModuleGraph;
  builds: Builds;
  selection: Selection;
  /** Files outside the tree whose change selected a task. */
  changedOutside: string[];
  /** Builds come before the steps that wait for them. */
  steps: Step[];
}

/** A task that ran during the check that is being planned again. */
export interface Ran {
  attempt: Attempt;
  result: TaskResult;
}

/** All that a plan is made from. */
export interface Question {
  state: State;
  project: Project;
  evidence: Evidence;
  request: Request;
  selection: Selection;
  ran: ReadonlyMap<string, Ran>;
  sharing: Sharing | undefined;
}

/** Settles each selected task for which an earlier run still holds, and adds the builds that they need. */
export class Planner {
  readonly #question: Question;
  readonly #selector: Selector;
  readonly #subjects: ReadonlySet<string>;
  readonly #steps = new Map<string, Promise<Step>>();
  readonly #buildsInOrder: Step[] = [];

  constructor(question: Question, selector: Selector) {
    this.#question = question;
    this.#selector = selector;
    this.#subjects = new Set(question.selection.files.map(subjectOf));
  }

  async plan(mark: Mark): Promise<Plan> {
    const { project, evidence, selection } = this.#question;
    const selected = await Promise.all(this.#selector.selected().map((one) => this.#step(one)));
    const { graph, builds, changedOutside } = this.#selector;
    return {
      mark,
      project,
      evidence,
      graph,
      builds,
      selection,
      changedOutside: [...changedOutside].sort(),
      steps: [...new Set([...this.#buildsInOrder, ...selected])],
    };
  }

  #step(entry: Entry): Promise<Step> {
    let step = this.#steps.get(entry.key);
    if (!step) {
      step = this.#standing(entry).then((standing) => {
        const made = { ...entry, ...standing, likelihood: this.#likelihood(entry) };
        if (entry.task.kind === BUILD) this.#buildsInOrder.push(made);
        return made;
      });
      this.#steps.set(entry.key, step);
    }
    return step;
  }

  #likelihood(entry: Entry): Likelihood {
    const { graph, changed } = this.#selector;
    const history = this.#question.state.records.historyOf(entry.key);
    const file = entry.task.file ?? '';
    return {
      failedLast: history.setback?.ending.status === 'failed',
      edited: changed.has(file),
      adjacent:
        this.#subjects.has(subjectOf(file)) ||
        graph.importsOf(file).some((target) => changed.has(target)),
      distance: this.#selector.reachOf(entry)?.distance ?? graph.modules.size,
      durationMs: history.durationMs,
    };
  }

  async #standing(entry: Entry): Promise<Standing> {
    const { key, task } = entry;
    const { state, selection } = this.#question;
    const { builds } = this.#selector;
    const reach = this.#selector.reachOf(entry);
    const unreached = task.kind === BUILD ? 'its output is needed' : 'all tasks were asked for';
    const selected = reach ? `affected by ${reach.changed}` : unreached;
    const pending = (reason: string): TaskResult => ({
      ...resultOf(task, { status: 'pending', failures: [] }, reason),
      durationMs: state.records.historyOf(key).durationMs || undefined,
    });

    let unbuilt = await this.#unbuilt(builds.neededBy(task));
    if (task.ending && unbuilt.length === 0)
      return { result: resultOf(task, task.ending, selected) };
    const finding = unbuilt.length === 0 ? await this.#find(entry) : { reason: undefined };
    // An older run may have loaded output that the latest did not.
    if ('holds' in finding && task.kind !== BUILD)
      unbuilt = await this.#unbuilt(builds.named(finding.holds.footprint.needs));
    if (unbuilt[0]) {
      return {
        result: pending(`${selected}, and needs the build of ${unbuilt[0].task.module}`),
        waitsFor: unbuilt.map((build) => build.key),
      };
    }

    const earlier = 'holds' in finding ? finding.holds : undefined;
    const ran = this.#question.ran.get(key);
    if (ran && earlier === ran.attempt) return { result: ran.result, earlier };
    if (selection.reuse === 'none') return { result: pending(selected), earlier };
    if ('reason' in finding) {
      const isNew = reach ? `${selected}, and has no earlier run` : 'has no earlier run';
      return { result: pending(finding.reason ?? isNew) };
    }

    const { ending, durationMs, flaky } = finding.holds;
    if (flaky) return { result: pending('is flaky'), earlier };
    if (!['passed', 'excluded'].includes(ending.status) && selection.reuse !== 'all')
      return { result: pending('did not pass last time'), earlier };
    const result = resultOf(task, ending, 'nothing that it used has changed');
    return { result: { ...result, cached: true, durationMs }, earlier };
  }

  async #unbuilt(builds: readonly Entry[]): Promise<Step[]> {
    const steps = await Promise.all(builds.map((build) => this.#step(build)));
    return steps.filter(({ result }) => result.status !== 'passed');
  }

  /** Looks in this check, in memory, on disk and in the shared cache, in that order. */
  async #find(entry: Entry): Promise<Finding> {
    const { key, task, suite } = entry;
    const { state, project, evidence, request, selection, ran, sharing } = this.#question;
    const { records } = state;
    const among = (attempts: readonly Attempt[]): Promise<Finding> =>
      evidence.find(task, suite, attempts);

    const own = ran.get(key);
    let finding = await among(own ? [own.attempt] : []);
    const isUnwanted =
      selection.reuse === 'none' && !isAudit(selection) && !records.historyOf(key).setback;
    if ('holds' in finding || isUnwanted) return finding;
    finding = await among(attemptsIn(records.historyOf(key)));
    if ('reason' in finding) finding = await among(attemptsIn(records.reload(key)));
    // Nobody else has run the edit that was just made.
    if ('holds' in finding || !sharing || (request.early && finding.reason)) return finding;

    const shared = await among(await sharing.passesOf(entry, project));
    if ('reason' in shared) return { reason: finding.reason ?? shared.reason };
    if (!isAudit(selection)) records.add(key, shared.holds);
    return shared;
  }
}
