import { groupBy, type Ending } from '@affected/core';
import { capitalized, chooseTests, variantIn, variantOf, type Wishes } from './choice.ts';
import { taskNameOf, type Model, type Project } from './protocol.ts';
import type { Sources } from './sources.ts';
import { taskGraphOf, type Target } from './task-graph.ts';

export interface TestTarget extends Target {
  testRoots: string[];
  /** It may have test classes whose sources lie in none of those folders. */
  hasUnseenTests: boolean;
  isFiltered: boolean;
  isAndroid: boolean;
  leftOut: Ending | undefined;
}

/** A source folder that no test which runs would compile, with the tasks that do. */
export interface Untested {
  folder: string;
  project: Project;
  targets: Target[];
  /** A plain `gradle test` compiles it all the same, as it does a project without tests. */
  isBuiltAnyway: boolean;
}

export function testTargetsOf(project: Project, model: Model, wishes: Wishes): TestTarget[] {
  const graph = taskGraphOf(model);
  return chooseTests(project, model, wishes).map(({ test, testRoots, leftOut }) => {
    const isAndroid = variantIn(test) !== undefined;
    // Android generates code for every variant, and never a test.
    const hasGenerated = !isAndroid && test.compiledBy.some((one) => graph.compilesGenerated(one));
    return {
      ...graph.targetOf(test.path, project),
      testRoots,
      hasUnseenTests: hasGenerated || testRoots.length === 0,
      isFiltered: test.isFiltered,
      isAndroid,
      leftOut,
    };
  });
}

/** `chosen` are all the test tasks that are not left out. */
export function untestedIn(
  projects: readonly Project[],
  model: Model,
  wishesOf: (project: Project) => Wishes,
  chosen: readonly TestTarget[],
  sources: Sources,
): Untested[] {
  const [needed, tested] = [new Set<string>(), new Set<string>()];
  for (const { closure, testRoots } of chosen) {
    const tasks = testRoots.some((root) => sources.hasCode(root)) ? tested : needed;
    for (const task of closure) tasks.add(task);
  }
  const untestedOf = (project: Project, folder: string): Untested[] => {
    const compilers = project.compilers
      .filter(({ sources: roots }) => roots.includes(folder))
      .map(({ path }) => path);
    if (compilers.some((task) => tested.has(task)) || !sources.hasCode(folder)) return [];
    const variant = capitalized(variantOf(project, wishesOf(project)));
    const rank = (task: string): number =>
      [needed.has(task), variant && task.includes(variant), task.includes('Debug'), true]
        .map(Boolean)
        .indexOf(true);
    compilers.sort((a, b) => rank(a) - rank(b));
    // Java and Kotlin can share a folder, and each variant has a task for each.
    const paths = groupBy(compilers, languageOf).map(([best]) => best);
    const targets = paths.map((path) => taskGraphOf(model).targetOf(path, project));
    return [{ folder, project, targets, isBuiltAnyway: paths.some((path) => needed.has(path)) }];
  };
  return projects.flatMap((project) =>
    [...new Set(project.compilers.flatMap(({ sources: roots }) => roots))].flatMap((folder) =>
      untestedOf(project, folder),
    ),
  );
}

function languageOf(task: string): string {
  return /Kotlin|Groovy|Scala|Java/.exec(taskNameOf(task))?.[0] ?? '';
}
