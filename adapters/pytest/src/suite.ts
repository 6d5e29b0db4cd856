import { join } from 'node:path';
import {
  digestOf,
  isOutside,
  messageOf,
  nameOf,
  relativeTo,
  splitInput,
  standIn,
  unverified,
  type Ending,
  type Input,
  type Listing,
  type Memo,
  type Run,
  type RunContext,
  type Shape,
  type Suite,
  type Task,
} from '@affected/core';
import * as z from 'zod';
import { withNameClashes } from './clashes.ts';
import { asFailure, endingOf } from './endings.ts';
import { ConfigError } from './parent.ts';
import type { Project } from './projects.ts';
import { errorSchema, type PythonEvent } from './protocol.ts';
import { Runner } from './runner.ts';
import { TestRun } from './test-run.ts';
import { configInputsOf, conftestsOf, wholeInputsOf } from './usage.ts';
import type { Workspace } from './workspace.ts';

const discoverySchema = z.object({
  files: z.array(z.object({ file: z.string(), isAlsoSource: z.boolean() })),
  problems: z.array(errorSchema),
  workers: z.number(),
  importsByPath: z.boolean(),
});
type Discovery = z.infer<typeof discoverySchema>;

/** The tests that `pytest` runs in one project's folder. */
export class PytestSuite implements Suite {
  readonly id: string;
  readonly runner = 'pytest';
  readonly modules: string[];
  readonly #workspace: Workspace;
  readonly #home: Project;
  readonly #others: string[];
  readonly #runner: Runner;
  readonly #memo: Memo<Discovery>;
  #listing: Promise<Listing> | undefined;

  /** `members` are nested projects whose tests it may hold; `others` are those it must leave alone. */
  constructor(workspace: Workspace, home: Project, members: Project[], others: Project[]) {
    this.id = `pytest ${home.module.dir}`;
    this.modules = [home, ...members].map(({ module }) => module.name);
    this.#workspace = workspace;
    this.#home = home;
    this.#others = others.map(({ module }) => module.dir);
    this.#runner = new Runner(workspace, home);
    this.#memo = workspace.view.memo(
      `${this.id} ${digestOf(this.#others)}`,
      this.#context,
      discoverySchema,
    );
  }

  get known(): boolean {
    return this.#memo.known;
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
    const { view, shapes } = this.#workspace;
    return shapes.shapeOf(file, view, await this.#runner.interpreter(context), context);
  }

  async run(tasks: readonly Task[], context: RunContext, run: Run): Promise<void> {
    const allFiles = (await this.list()).tasks.flatMap(({ file }) => file ?? []);
    await new TestRun(
      { workspace: this.#workspace, project: this.#home, runner: this.#runner, context, allFiles },
      tasks,
      run,
    ).run();
    // What this run imported is loaded while nobody waits.
    setTimeout(() => this.warm(context), 50).unref();
  }

  get #context(): RunContext {
    return this.#workspace.view.contextOf(this.#home.module);
  }

  async #list(): Promise<Listing> {
    const { view, projects } = this.#workspace;
    const { version, installed } = await this.#runner.interpreter(this.#context);
    const { files, problems, workers, importsByPath } = await this.#memo.get(
      () => this.#discover(),
      version + installed,
    );
    const listed = files
      .filter(({ file }) => view.files.has(file))
      .map(({ file, isAlsoSource }): Task => ({
        kind: 'test',
        module: (
          projects.around(file).find(({ module }) => this.modules.includes(module.name)) ??
          this.#home
        ).module.name,
        file,
        definition: `${version} ${installed}`,
        uses: conftestsOf(file).filter((conftest) => view.files.has(conftest)),
        isAlsoSource,
      }));
    const tasks = importsByPath ? listed : withNameClashes(listed, view.files);
    const { hasTests, manifest, module } = this.#home;
    const isExpected = (hasTests || manifest.pytestConfig !== undefined) && !module.isWorkspaceRoot;
    if (problems.length > 0)
      tasks.push(
        this.#standIn(endingOf(this.#workspace, this.#home, undefined, problems.map(asFailure))),
      );
    else if (tasks.length === 0 && isExpected)
      tasks.push(this.#standIn(unverified('pytest found no tests')));
    return { tasks, parallelism: workers };
  }

  async #discover(): Promise<{ value: Discovery; inputs: Input[] }> {
    const { root } = this.#workspace.view;
    const events: PythonEvent[] = [];
    const { workers, exit } = await this.#runner.serve(this.#context, {
      method: 'list',
      argument: () => ({ others: this.#others.map((dir) => join(root, dir)) }),
      onEvent: (event) => events.push(event),
    });
    const [answer, late] = events.filter(
      (event) => event.type === 'listed' || event.type === 'broken',
    );
    if (!answer) throw new Error(`pytest ${exit ?? 'stopped'} while it looked for tests`);
    const files =
      answer.type === 'listed'
        ? answer.files.map(({ path, isAlsoSource }) => ({
            file: relativeTo(root, path),
            isAlsoSource,
          }))
        : [];
    const problems = answer.type === 'listed' ? answer.problems : [answer.error];
    // pytest checks for these only after it has collected.
    if (late?.type === 'broken' && late.error.text.includes('Unknown config option'))
      problems.push(late.error);

    // The list rests on configs, folders and conftest.py files. An error can rest on any code loaded.
    const whole = wholeInputsOf(answer.usage, root);
    const shapesList = (input: Input): boolean => {
      const [kind, subject] = splitInput(input);
      return (
        kind === 'env' ||
        (kind === 'dir' && !isOutside(subject)) ||
        nameOf(subject) === 'conftest.py'
      );
    };
    const failed = problems.flatMap(({ frames }) =>
      frames.map(({ path }): Input => `file:${relativeTo(root, path)}`),
    );
    const { view, imports } = this.#workspace;
    const ignoreLists = answer.usage.code
      .map(([path]) => relativeTo(root, path))
      .filter(
        (file) =>
          nameOf(file) === 'conftest.py' &&
          /collect_ignore|ignore_collect/.test(view.read(file) ?? ''),
      )
      .flatMap((conftest) => (imports.get(conftest) ?? []).map((file): Input => `file:${file}`));
    const inputs =
      problems.length > 0 ? [...whole, ...failed] : [...whole.filter(shapesList), ...ignoreLists];
    return {
      value: {
        files,
        problems,
        workers,
        importsByPath: answer.type === 'listed' && answer.importsByPath,
      },
      inputs: [...inputs, ...configInputsOf(this.#home.module.dir)],
    };
  }

  #standIn(ending: Ending): Task {
    const modules = this.#workspace.projects.all.map(({ module }) => module);
    return standIn(
      this.#home.module.name,
      ending,
      modules.filter(({ name }) => this.modules.includes(name)),
    );
  }

  #endingFor(error: unknown): Ending {
    if (error instanceof ConfigError)
      return endingOf(this.#workspace, this.#home, undefined, [asFailure(error.error)]);
    return unverified(messageOf(error));
  }
}
