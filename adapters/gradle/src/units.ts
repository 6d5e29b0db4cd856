import {
  digestOf,
  groupBy,
  perObject,
  taskKey,
  type Input,
  type Task,
  type WorkspaceView,
} from '@affected/core';
import type { Layout } from './layout.ts';
import type { Sources } from './sources.ts';
import type { TestTarget, Untested } from './targets.ts';
import type { Target } from './task-graph.ts';
import type { TestFile, TestSources } from './test-files.ts';
import type { TestIndex } from './test-index.ts';

/** A task's share in one Gradle task. */
export interface Part {
  task: Task;
  target: Target | TestTarget;
  /** Absent where the task stands for the whole target. */
  test?: TestFile;
  /** Lists of inputs, most of which many parts share. */
  inputs: (readonly Input[])[];
}

/** A task with its parts: two test tasks can run the same file. */
export interface Unit {
  task: Task;
  parts: Part[];
}

/** The tasks of a layout. An edit makes anew only those of the project whose tests it touches. */
export class Units {
  readonly #layout: Layout;
  readonly #sources: Sources;
  readonly #index: TestIndex;
  readonly #today: string;
  readonly #byProject: TestTarget[][];
  readonly #compiled: Unit[];
  /** The test folders that run, and the folders that some test task reads as other than its tests. */
  readonly #runRoots = new Set<string>();
  readonly #usedRoots = new Set<string>();
  readonly #tested = new Map<TestTarget[], { from: unknown[]; units: Unit[] }>();
  readonly #inputsOf = perObject((target: Target) => this.#layout.reach.inputsOf(target));
  /** Gradle looks for a moving library's new version once a day. */
  readonly #dayOf = perObject((target: Target) =>
    this.#layout.reach.movingIn(target).length > 0 ? this.#today : '',
  );

  constructor(layout: Layout, sources: Sources, index: TestIndex, today: string) {
    this.#layout = layout;
    this.#sources = sources;
    this.#index = index;
    this.#today = today;
    for (const { roots, testRoots } of layout.tests.filter(({ leftOut }) => !leftOut)) {
      for (const root of testRoots) this.#runRoots.add(root);
      for (const root of roots) if (!testRoots.includes(root)) this.#usedRoots.add(root);
    }
    this.#byProject = groupBy(layout.tests, ({ project }) => project.path);
    this.#compiled = this.#unitsOf(layout.untested.flatMap((one) => this.#compilePartsOf(one)));
  }

  at(view: WorkspaceView): Unit[] {
    const tested = this.#byProject.flatMap((targets) => {
      const from = targets.map((one) =>
        one.leftOut ? undefined : this.#index.of(one, this.#layout.reach, view),
      );
      if (this.#tested.get(targets)?.from.some((sorted, index) => sorted !== from[index]))
        this.#tested.delete(targets);
      const partsOf = (one: TestTarget, index: number): Part[] =>
        from[index] ? this.#testPartsOf(one, from[index]) : this.#leftOutPartsOf(one);
      return this.#tested.getOrInsertComputed(targets, () => ({
        from,
        units: this.#unitsOf(targets.flatMap(partsOf)),
      })).units;
    });
    return [...tested, ...this.#compiled];
  }

  #unitsOf(parts: readonly Part[]): Unit[] {
    return groupBy(parts, ({ task }) => taskKey(task)).map((group) => {
      // A pass does not hold once there are inputs that it did not name.
      const setting = group.map(({ target, inputs }) => [
        target.path,
        this.#dayOf(target),
        inputs.map(digestOfList),
      ]);
      const task: Task = {
        ...group[0].task,
        definition: digestOf([this.#layout.model.versions, setting]),
        isAlsoSource: group.some((part) => part.task.isAlsoSource),
      };
      return { task, parts: group.map((part) => ({ ...part, task })) };
    });
  }

  #taskOf(kind: string, { project }: Target | Untested): Task {
    return { kind, module: this.#layout.modules.of(project).name, definition: '', uses: [] };
  }

  #leftOutPartsOf(target: TestTarget): Part[] {
    const { leftOut: ending, testRoots } = target;
    const file = testRoots.find((root) => this.#sources.hasCode(root) && !this.#runRoots.has(root));
    const isNews = file !== undefined || ending?.status !== 'excluded';
    const task = { ...this.#taskOf('test', target), file, ending };
    return isNews ? [{ task, target, inputs: [] }] : [];
  }

  #testPartsOf(target: TestTarget, { tests, common }: TestSources): Part[] {
    if (tests.length + common.length === 0 && !target.hasUnseenTests) return [];
    const task = this.#taskOf('test', target);
    const inputs = [this.#inputsOf(target), common.map(asInput)];
    if (tests.length === 0) return [{ task, target, inputs }];
    const isUsedElsewhere = target.testRoots.some(
      (root) => this.#layout.reach.mainRoots.has(root) || this.#usedRoots.has(root),
    );
    return tests.map((test) => ({
      task: { ...task, file: test.file, isAlsoSource: test.isCommon || isUsedElsewhere },
      target,
      test,
      inputs: [...inputs, test.needs.map(asInput)],
    }));
  }

  #compilePartsOf(untested: Untested): Part[] {
    const { folder, targets, isBuiltAnyway } = untested;
    const task: Task = {
      ...this.#taskOf('typecheck', untested),
      file: folder,
      uses: isBuiltAnyway ? [] : [folder],
      isLocal: !isBuiltAnyway,
      waitsForStop: true,
    };
    return targets.map((target) => ({ task, target, inputs: [this.#inputsOf(target)] }));
  }
}

const digestOfList = perObject((inputs: readonly Input[]) => digestOf(inputs));

function asInput(file: string): Input {
  return `file:${file}`;
}
