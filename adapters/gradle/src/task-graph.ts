import { perObject } from '@affected/core';
import { projectPathOf, taskNameOf, type Model, type Project } from './protocol.ts';

/** A Gradle task that we ask for. */
export interface Target {
  path: string;
  project: Project;
  /** It and the tasks that it needs. */
  closure: ReadonlySet<string>;
  /** The paths of their projects. */
  projects: ReadonlySet<string>;
  /** The files and folders that those tasks declare as inputs. */
  roots: string[];
  /** Some of what it needs is unknown, so it counts as needing every project. */
  isOpen: boolean;
  /** One of those tasks runs a program, which inherits every variable. */
  runsProgram: boolean;
}

/** A model's tasks, indexed. */
export class TaskGraph {
  readonly #tasks: Model['tasks'];
  readonly #compilers: ReadonlyMap<string, Project['compilers'][number]>;
  readonly #feedTests: ReadonlySet<string>;
  readonly #projectOf = new Map<string, string>();
  readonly #inputsByProject = new Map<string, string[]>();
  readonly #targets = new Map<string, Target>();

  constructor({ projects, tasks }: Model) {
    this.#tasks = tasks;
    this.#compilers = new Map(
      projects.flatMap(({ compilers }) => compilers).map((one) => [one.path, one]),
    );
    this.#feedTests = new Set(
      projects.flatMap(({ tests }) => tests).flatMap(({ compiledBy }) => compiledBy),
    );
    for (const [path, { inputs }] of Object.entries(tasks)) {
      const project = projectPathOf(path);
      this.#projectOf.set(path, project);
      this.#inputsByProject.getOrInsert(project, []).push(...inputs);
    }
  }

  targetOf(path: string, project: Project): Target {
    return this.#targets.getOrInsertComputed(path, () => {
      const closure = new Set([path]);
      const projects = new Set([project.path]);
      const roots = new Set(this.sourcesOf(path));
      let [isOpen, runsProgram] = [false, false];
      for (const member of closure) {
        const task = this.#tasks[member];
        if (!task) continue;
        projects.add(this.#projectOf.get(member) ?? project.path);
        for (const need of task.needs ?? []) closure.add(need);
        for (const input of task.inputs) roots.add(input);
        isOpen ||= task.needs === null;
        runsProgram ||= task.runsProgram;
      }
      return { path, project, closure, projects, roots: [...roots], isOpen, runsProgram };
    });
  }

  /** The source folders of a task that compiles. */
  sourcesOf(task: string): string[] {
    return this.#compilers.get(task)?.sources ?? [];
  }

  compilesGenerated(task: string): boolean {
    return this.#compilers.get(task)?.hasGenerated ?? false;
  }

  compilesTests(task: string): boolean {
    return (
      /Test(?!Fixtures)/.test(taskNameOf(task)) ||
      (this.#feedTests.has(task) && !/:compile(Java|Kotlin|Groovy|Scala)$/.test(task))
    );
  }

  /** What a project's tasks declare, as far as some test needs them. */
  inputsIn(projectPath: string): string[] {
    return this.#inputsByProject.get(projectPath) ?? [];
  }
}

export const taskGraphOf = perObject((model: Model) => new TaskGraph(model));

/**
 * The targets' paths, a project's before its dependents'. The order is part of the configuration
 * cache's key, so it follows from the targets alone and not from what failed last.
 */
export function nearestFirst(targets: readonly Target[]): string[] {
  const ranked = targets.map(({ path, projects }) => ({
    path,
    depth: targets.filter(({ project }) => projects.has(project.path)).length,
  }));
  // A project's `test` is usually quicker than its other suites.
  const keyOf = (path: string): string => path.replace(/:test$/, ':');
  return ranked
    .sort((a, b) => a.depth - b.depth || (keyOf(a.path) < keyOf(b.path) ? -1 : 1))
    .map(({ path }) => path);
}
