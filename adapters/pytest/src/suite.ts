import {
  messageOf,
  parentOf,
  standIn,
  unverified,
  type Ending,
  type Listing,
  type Run,
  type RunContext,
  type Shape,
  type Suite,
  type Task,
} from '@affected/core';
import { withNameClashes } from './clashes.ts';
import { Discovery, type Found } from './discovery.ts';
import { asFailure, endingOf } from './endings.ts';
import { ConfigError } from './parent.ts';
import type { Project } from './projects.ts';
import { Runner } from './runner.ts';
import { shapeFrom } from './shapes.ts';
import { TestRun } from './test-run.ts';
import { conftestsOf } from './usage.ts';
import type { Workspace } from './workspace.ts';

/** A list stays the same object while it holds, and a project until a file comes or goes. */
const madeTasks = new WeakMap<Found, { home: Project; definition: string; tasks: Task[] }>();

/** The tests that `pytest` runs in one project's folder. */
export class PytestSuite implements Suite {
  readonly id: string;
  readonly runner = 'pytest';
  readonly modules: string[];
  learn?: () => Promise<void>;
  readonly #workspace: Workspace;
  readonly #home: Project;
  readonly #members: readonly Project[];
  readonly #runner: Runner;
  readonly #discovery: Discovery;
  #listing: Promise<Listing> | undefined;

  /** `members` are nested projects whose tests it may hold. It leaves the other nested ones alone. */
  constructor(workspace: Workspace, home: Project, members: readonly Project[]) {
    this.#members = [home, ...members];
    this.id = `pytest ${home.module.dir}`;
    this.modules = this.#members.map(({ module }) => module.name);
    this.#workspace = workspace;
    this.#home = home;
    this.#runner = new Runner(workspace, home);
    const held = new Set(members);
    const others = workspace.projects.below(home).filter((other) => !held.has(other));
    this.#discovery = new Discovery(
      workspace,
      this.#runner,
      others.map(({ module }) => module.dir),
    );
  }

  get known(): boolean {
    return this.#discovery.known;
  }

  list(): Promise<Listing> {
    this.#listing ??= this.#list().catch((error: unknown) => ({
      tasks: [this.#standIn(this.#endingFor(error))],
      parallelism: 1,
    }));
    return this.#listing;
  }

  warm(context: RunContext): void {
    this.#runner.warm(context);
  }

  async shape(file: string, _variant: string, context: RunContext): Promise<Shape | undefined> {
    const parts = await this.#runner.partsOf(file, context);
    return parts && shapeFrom(parts);
  }

  async run(tasks: readonly Task[], context: RunContext, run: Run): Promise<void> {
    const allFiles = (await this.list()).tasks.flatMap(({ file }) => file ?? []);
    const setting = { workspace: this.#workspace, runner: this.#runner, context, allFiles };
    await new TestRun(setting, tasks, run).run();
    // What this run imported is loaded while nobody waits.
    setTimeout(() => this.warm(context), 50).unref();
  }

  async #list(): Promise<Listing> {
    const home = this.#home;
    const { hasTests, manifest, module } = home;
    const found = await this.#discovery.find();
    const context = this.#workspace.view.contextOf(module);
    const { version, installed } = await this.#runner.interpreter(context);
    const definition = `${version} ${installed}`;
    let made = madeTasks.get(found);
    if (made?.home !== home || made.definition !== definition)
      madeTasks.set(found, (made = { home, definition, tasks: this.#tasksIn(found, definition) }));

    const tasks = [...made.tasks];
    const isExpected = (hasTests || manifest.pytestConfig !== undefined) && !module.isWorkspaceRoot;
    const problems = found.problems.map(asFailure);
    if (problems.length > 0)
      tasks.push(this.#standIn(endingOf(this.#workspace, home, undefined, problems)));
    else if (tasks.length === 0 && isExpected)
      tasks.push(this.#standIn(unverified('pytest found no tests')));
    return { tasks, parallelism: found.workers };
  }

  #tasksIn({ files, importsByPath }: Found, definition: string): Task[] {
    const { view, projects } = this.#workspace;
    const members = new Set(this.#members);
    const byFolder = new Map<string, Pick<Task, 'module' | 'uses'>>();
    const tasks = files
      .filter(({ file }) => view.files.has(file))
      .map(({ file, isAlsoSource }): Task => {
        const { module, uses } = byFolder.getOrInsertComputed(parentOf(file), () => ({
          module: (projects.around(file).find((one) => members.has(one)) ?? this.#home).module.name,
          uses: conftestsOf(file).filter((conftest) => view.files.has(conftest)),
        }));
        return { kind: 'test', module, file, definition, uses, isAlsoSource };
      });
    return importsByPath ? tasks : withNameClashes(tasks, view.files);
  }

  #standIn(ending: Ending): Task {
    const covered = this.#members.map(({ module }) => module);
    return standIn(this.#home.module.name, ending, covered);
  }

  #endingFor(error: unknown): Ending {
    if (error instanceof ConfigError)
      return endingOf(this.#workspace, this.#home, undefined, [asFailure(error.error)]);
    return unverified(messageOf(error));
  }
}
