import { join } from 'node:path';
import {
  BUILD,
  digestOf,
  perObject,
  taskKey,
  unverified,
  type Listing,
  type Run,
  type RunContext,
  type Suite,
  type Task,
} from '@affected/core';
import { runWhole } from '@affected/process';
import { missingFrom } from '../doubts.ts';
import { installedFor } from '../installed.ts';
import type { Workspace } from '../workspace.ts';
import { keysOf, type Build } from './build.ts';
import { withDiagnostics } from './diagnostics.ts';
import { doubtAboutGenerator } from './generators.ts';
import { buildGraphOf } from './graph.ts';
import { dropMisleadingState } from './incremental.ts';
import { inputsOf } from './inputs.ts';
import { neglectBy } from './neglect.ts';
import { StampedRun } from './stamp.ts';

type Job = [Task, Build];

const digestFor = perObject(({ recipe }: Build, root: string) => digestOf([root, recipe]));

/** One build, or those that can share a command. */
export class BuildSuite implements Suite {
  readonly id: string;
  readonly modules: string[];
  readonly known = true;
  readonly #workspace: Workspace;
  readonly #builds: readonly Build[];

  constructor(workspace: Workspace, id: string, builds: readonly Build[]) {
    this.id = id;
    this.modules = builds.map(({ module }) => module);
    this.#workspace = workspace;
    this.#builds = builds;
  }

  list(): Promise<Listing> {
    const graph = buildGraphOf(this.#workspace);
    const { root } = this.#workspace.view;
    const tasks = this.#builds.map((build): Task => {
      const { module, file, pkg, recipe, produces, isPresumed } = build;
      return {
        kind: BUILD,
        module,
        file,
        // A build holds only for the checkout in which it ran.
        definition: `${digestFor(build, root)} ${installedFor(this.#workspace, pkg)}`,
        uses: [],
        needs: keysOf(graph.needsOf(build)),
        produces: isPresumed && produces.length === 0 ? graph.generatedIn(pkg) : produces,
        ending: recipe.refusal === undefined ? undefined : unverified(recipe.refusal),
      };
    });
    return Promise.resolve({ tasks, parallelism: 1 });
  }

  async run(tasks: readonly Task[], context: RunContext, run: Run): Promise<void> {
    const byKey = new Map(tasks.map((task) => [taskKey(task), task]));
    const jobs = this.#builds.flatMap((build): Job[] => {
      const task = byKey.get(build.key);
      return task ? [[task, build]] : [];
    });
    if (await this.#runTogether(jobs, context, run)) return;
    for (const job of jobs) await this.#runTogether([job], context, run);
  }

  /** Says whether that settled them: a failure of several does not show whose it is. */
  async #runTogether(jobs: readonly Job[], context: RunContext, run: Run): Promise<boolean> {
    const recipe = jobs[0]?.[1].recipe;
    if (!recipe || run.signal.aborted) return true;
    const { view } = this.#workspace;
    const started = jobs.map(([task, build]) => {
      run.started(task);
      for (const layout of build.serves) dropMisleadingState(view, layout);
      const inputs = inputsOf(this.#workspace, build);
      return { task, build, inputs, stamped: new StampedRun(view, build, inputs) };
    });
    const startedMs = Date.now();
    const ending = await runWhole(
      [...recipe.argv, ...jobs.flatMap(([, build]) => build.recipe.projects)],
      { cwd: join(context.root, recipe.dir), env: { ...context.env, ...recipe.env } },
      run.signal,
    );
    if (!ending) return true;
    const hasPassed = ending.status === 'passed';
    if (!hasPassed && jobs.length > 1) return false;
    for (const { task, build, inputs, stamped } of started) {
      const { output = '' } = ending;
      const doubt = hasPassed
        ? neglectBy(view, build, startedMs)
        : (missingFrom(this.#workspace, build.pkg.module.dir, output) ??
          (build.isPresumed ? doubtAboutGenerator(output, inputs.sources) : undefined));
      run.ended(
        task,
        doubt ? unverified(doubt, ending.output) : withDiagnostics(ending, recipe.dir),
        stamped.finish(hasPassed && !doubt),
      );
    }
    return true;
  }
}
