import {
  BUILD,
  parentOf,
  perObject,
  shardOf,
  splitInput,
  taskKey,
  type Affected,
  type Difference,
  type Fact,
  type Footprint,
  type Input,
  type Listing,
  type ModuleGraph,
  type Reach,
  type Suite,
} from '@affected/core';
import { concerns, CONFIG_FILE, globMatcher, type Disk } from '@affected/workspace';
import pLimit from 'p-limit';
import { Builds } from './builds.ts';
import { attemptsIn } from './evidence.ts';
import type { Entry, Question } from './plan.ts';

/** Decides which tasks the changes reach. Whether they must run is for the planner. */
export class Selector {
  readonly graph: ModuleGraph;
  readonly builds: Builds;
  /** Files outside the tree whose change selected a task. */
  readonly changedOutside = new Set<string>();
  readonly changed: ReadonlySet<string>;
  readonly #question: Question;
  readonly #entries: readonly Entry[];
  readonly #affected: Affected;
  readonly #isSourceOnly: boolean;
  readonly #isConcerned = perObject(([input]: Fact) => concerns(input, this.changed));
  readonly #matches = new Map<string, string | undefined>();
  readonly #reachedBuilds = new Map<string, boolean>();
  #importers: ReadonlySet<string> | undefined;

  static async for(question: Question): Promise<Selector> {
    const files = [...question.selection.files, ...modulesWithChangedInputs(question)];
    return new Selector(question, files, await listEntries(question, files));
  }

  private constructor(question: Question, files: string[], entries: Entry[]) {
    const { state, project, evidence, selection } = question;
    this.#question = question;
    this.#entries = entries;
    this.changed = new Set(selection.files);
    this.#isSourceOnly =
      selection.stale === undefined && !selection.files.some((file) => project.isData(file));
    const tasks = entries.map(({ task }) => task).filter(({ isLocal }) => !isLocal);
    this.graph = project.graph(
      tasks.flatMap((task) => (task.isAlsoSource ? [] : (task.file ?? []))),
    );
    this.#affected = this.graph.affectedBy(files);
    this.builds = new Builds(state, project, evidence, entries);
    evidence.consider(tasks);
  }

  selected(): Entry[] {
    return this.#entries.filter((entry) => this.#isAskedFor(entry) && this.#isSelected(entry));
  }

  reachOf({ task }: Entry): Reach | undefined {
    if (!task.isLocal) return this.#affected.reachOf(task);
    const changed = this.changed.has(task.file ?? '')
      ? task.file
      : task.uses.map((pattern) => this.#changeMatching(pattern)).find(Boolean);
    return changed === undefined ? undefined : { changed, distance: 0 };
  }

  #changeMatching(pattern: string): string | undefined {
    if (!this.#matches.has(pattern))
      this.#matches.set(pattern, this.#question.selection.files.find(globMatcher(pattern)));
    return this.#matches.get(pattern);
  }

  #isAskedFor({ key, task }: Entry): boolean {
    const { kinds, early, shard } = this.#question.request;
    // What keeps a suite from being listed on this machine, no other shard would know of.
    const isTrouble = task.ending !== undefined && task.ending.status !== 'excluded';
    return (
      (kinds ? kinds.includes(task.kind) : task.kind !== BUILD) &&
      !(early && task.waitsForStop) &&
      (!shard || isTrouble || shardOf(key, shard.count) === shard.index)
    );
  }

  #isSelected(entry: Entry): boolean {
    const { state, request, selection, ran } = this.#question;
    if (selection.all || this.reachOf(entry) || ran.has(entry.key)) return true;
    if (entry.task.isLocal) return !request.early && this.#followsChange(entry);
    return (
      this.#isStale(entry) ||
      this.builds.neededBy(entry.task).some((build) => this.#isReachedBuild(build)) ||
      (selection.failing === true &&
        state.records.reload(entry.key).setback?.ending.status === 'failed')
    );
  }

  #followsChange(entry: Entry): boolean {
    const { followsImports, file = '' } = entry.task;
    // A config need not show that a rule reads other files. The footprint does.
    if (!followsImports)
      return (
        this.graph.importsOf(file).some((target) => this.changed.has(target)) &&
        this.#isStale(entry)
      );
    this.#importers ??= this.graph.importersOf(
      this.changed,
      this.#question.project.ecosystems.flatMap(({ typeImports }) => typeImports?.() ?? []),
    );
    const { records } = this.#question.state;
    return (
      this.#importers.has(file) &&
      (records.historyOf(entry.key).passes.length === 0 || this.#isStale(entry))
    );
  }

  /** Only a pass lets a task off: one that a change made fail stays selected while the change lasts. */
  #isStale({ key, task, suite }: Entry): boolean {
    const { state, evidence } = this.#question;
    const history = state.records.historyOf(key);
    const compare = (footprint: Footprint): Difference[] =>
      evidence.differences(task, suite, footprint);
    return (
      attemptsIn(history).some(({ footprint }) => this.#mayBeSelected(footprint)) &&
      history.passes.every((pass) => compare(pass).length > 0) &&
      attemptsIn(history)
        .flatMap(({ footprint }) => compare(footprint))
        .filter(({ input }) => this.#selects(input)).length > 0
    );
  }

  /** Where only the changed source files can select a task, one that names none needs no look at the disk. */
  #mayBeSelected({ facts, code, blind }: Footprint): boolean {
    return (
      !this.#isSourceOnly ||
      blind !== undefined ||
      code.some(({ file }) => this.changed.has(file)) ||
      facts.some((fact) => this.#isConcerned(fact))
    );
  }

  /** A change reaches a test through the output of a build, even where the graph has no such edge. */
  #isReachedBuild(build: Entry): boolean {
    const [latest] = attemptsIn(this.#question.state.records.historyOf(build.key));
    const isReached =
      this.#reachedBuilds.get(build.key) ??
      (this.reachOf(build) !== undefined ||
        latest?.footprint.facts.some(([input]) => concerns(input, this.changed)) === true ||
        this.builds.neededBy(build.task).some((upstream) => this.#isReachedBuild(upstream)));
    this.#reachedBuilds.set(build.key, isReached);
    return isReached;
  }

  /** Whether a difference in this input is one of the changes asked about. */
  #selects(input: Input | undefined): boolean {
    const { state, project, selection } = this.#question;
    const { stale } = selection;
    if (stale === 'any' || !input) return stale === 'any';
    if (concerns(input, this.changed)) return true;
    const [kind, path] = splitInput(input);
    const isOutsideChange =
      stale !== undefined &&
      kind === 'file' &&
      !project.view.files.has(path) &&
      lastChangeMs(state.disk, path) > stale.afterMs;
    if (isOutsideChange) this.changedOutside.add(path);
    return isOutsideChange;
  }
}

/** For a file that is gone, only its folder tells. */
function lastChangeMs(disk: Disk, path: string): number {
  return disk.writtenAtMs(path) || disk.writtenAtMs(parentOf(path));
}

function modulesWithChangedInputs({ project, selection: { files } }: Question): string[] {
  if (files.includes(CONFIG_FILE)) return project.modules.map(({ dir }) => dir);
  const matchesChange = (pattern: string): boolean => files.some(globMatcher(pattern));
  return project.modules
    .filter((module) => project.settingsOf(module).inputs?.some(matchesChange))
    .map(({ dir }) => dir);
}

async function listEntries({ project, selection }: Question, files: string[]): Promise<Entry[]> {
  const graph = project.graph([]);
  const affected = graph.affectedBy(files).modules;
  // Prose affects no module, but can itself be a test that only its suite knows of.
  const owners = new Set(
    selection.files.flatMap((file) => graph.ownersOf(file).map(({ name }) => name)),
  );
  const suites = project.suites.filter(
    (suite) =>
      selection.all ||
      suite.known ||
      suite.modules.some((module) => affected.has(module) || owners.has(module)),
  );
  const listed = await pLimit(project.context.concurrency).map(suites, async (suite) => {
    return entriesOf(await project.list(suite), suite);
  });
  return listed.flat();
}

const entriesOf = perObject(({ tasks, parallelism }: Listing, suite: Suite) =>
  tasks.map((task): Entry => ({ key: taskKey(task), task, suite, parallelism })),
);
