import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import {
  groupBy,
  perObject,
  UNRECORDED,
  unverified,
  type Failure,
  type Input,
  type Listing,
  type Run,
  type RunContext,
  type Suite,
  type Task,
  type WorkspaceView,
} from '@affected/core';
import { gistOf } from './build-errors.ts';
import type { Build } from './build.ts';
import { failureOf, parseReport } from './detekt-report.ts';
import { inScratchFolder } from './toolkit.ts';
import type { Layout } from './layout.ts';
import { taskPathIn, type Project } from './protocol.ts';
import type { Sources } from './sources.ts';

/** Where jvm/run.gradle has it written, in the project's build folder. */
const REPORT = 'tmp/affected/detekt.xml';

interface Checked {
  tasks: Task[];
  modules: string[];
  /** By file. */
  projects: ReadonlyMap<string, Project>;
}

const checkedIn = perObject(({ modules, model }: Layout, sources: Sources): Checked => {
  const projects = new Map<string, Project>();
  const tasks = new Map<string, Task>();
  // Where two projects check one file, the inner one counts.
  for (const project of modules.projects.toSorted((a, b) => a.dir.length - b.dir.length)) {
    const { sources: roots = [], inputs = [] } = project.detekt ?? {};
    const module = modules.of(project).name;
    const uses = inputs.filter((path) => !roots.includes(path));
    for (const file of sources.codeWithin(roots).filter((path) => path.endsWith('.kt'))) {
      projects.set(file, project);
      tasks.set(file, {
        kind: 'lint',
        module,
        file,
        definition: model.versions,
        uses,
        isLocal: true,
      });
    }
  }
  const names = new Set([...tasks.values()].map(({ module }) => module));
  return { tasks: [...tasks.values()], modules: [...names], projects };
});

/** detekt's findings for each Kotlin file, from the build's own `detekt` tasks. */
export class DetektSuite implements Suite {
  readonly id: string;
  readonly runner = 'detekt';
  readonly known = true;
  readonly modules: string[];
  readonly #build: Build;
  readonly #layout: Layout;
  readonly #view: WorkspaceView;
  readonly #checked: Checked;

  constructor(build: Build, layout: Layout, view: WorkspaceView, sources: Sources) {
    this.id = `detekt ${build.dir}`;
    this.#build = build;
    this.#layout = layout;
    this.#view = view;
    this.#checked = checkedIn(layout, sources);
    this.modules = this.#checked.modules;
  }

  list(): Promise<Listing> {
    return Promise.resolve({ tasks: this.#checked.tasks, parallelism: 1 });
  }

  async run(tasks: readonly Task[], context: RunContext, run: Run): Promise<void> {
    for (const group of groupBy(tasks, ({ module }) => module)) {
      const project = this.#projectOf(group[0]);
      const files = group.map(({ file = '' }) => join(context.root, file));
      const findings = await this.#check(project, { files }, context, run.signal).catch(
        (error: Error) => error,
      );
      if (!findings) return;
      const scripts = [project.script, ...this.#layout.sharedScripts];
      for (const task of group) {
        if (findings instanceof Error) {
          run.ended(task, unverified(findings.message), UNRECORDED);
          continue;
        }
        const failures = findings(task.file ?? '');
        const inputs = [task.file, ...task.uses, ...scripts].map((path): Input => `glob:${path}`);
        const status = failures.length > 0 ? 'failed' : 'passed';
        run.ended(task, { status, failures }, { inputs, code: [], outputs: [] });
      }
    }
  }

  findingsBefore(
    task: Task,
    texts: ReadonlyMap<string, string | undefined>,
    context: RunContext,
  ): Promise<Failure[]> {
    const { file = '' } = task;
    const text = texts.has(file) ? texts.get(file) : this.#view.read(file);
    if (text === undefined) return Promise.resolve([]);
    return inScratchFolder(this.#view, async (instead) => {
      // Rules leave files out by their path.
      mkdirSync(dirname(join(instead, file)), { recursive: true });
      writeFileSync(join(instead, file), text);
      return (await this.#check(this.#projectOf(task), { instead }, context))?.(file) ?? [];
    });
  }

  #projectOf({ file = '' }: Task): Project {
    const project = this.#checked.projects.get(file);
    if (!project) throw new Error(`detekt does not check ${file}`);
    return project;
  }

  /** Resolves with a way to look up a file's findings, or with nothing if it was cancelled. */
  async #check(
    project: Project,
    request: { files: string[] } | { instead: string },
    { root, env }: RunContext,
    signal?: AbortSignal,
  ): Promise<((file: string) => Failure[]) | undefined> {
    const task = taskPathIn(project, 'detekt');
    const report = resolve(root, project.buildDir, REPORT);
    let xml = '';
    const result = await this.#build.gradle.complete(() => ({
      view: this.#view,
      env,
      script: 'run.gradle',
      tasks: [task],
      request: () => ({ [task]: request }),
      signal,
      // The next invocation may be under way by the time this one has resolved.
      onEvent: (event) => {
        if (event.type !== 'task' || event.task !== task || !existsSync(report)) return;
        xml = readFileSync(report, 'utf8');
        rmSync(report);
      },
    }));
    if (!result) return undefined;
    if (result.causes.length > 0)
      throw new Error(`detekt could not run: ${gistOf(result.output || result.causes.join('\n'))}`);
    const found = xml ? parseReport(xml) : [];
    const base = 'instead' in request ? request.instead : root;
    const byPath = new Map(found.map((one) => [resolve(root, project.dir, one.name), one.error]));
    return (file) => (byPath.get(join(base, file)) ?? []).map((error) => failureOf(error, file));
  }
}
