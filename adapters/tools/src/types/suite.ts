import {
  childOf,
  digestOf,
  perObject,
  type Failure,
  type Input,
  type Module,
  type Suite,
  type Task,
  type WorkspaceView,
} from '@affected/core';
import { withNeededBuilds } from '../built-output.ts';
import { troubleOf, type Call, type Texts } from '../execute.ts';
import { endingOf, usageOf, type Outcome } from '../outcome.ts';
import type { Owners } from '../project/owners.ts';

/** One run of a type checker, as the project sets it up. */
export interface Target {
  config: string;
  dir: string;
  args: string[];
}

export interface Findings {
  failures: Failure[];
  inputs: Input[];
}

export interface TypeChecker {
  name: string;
  ecosystem: string;
  /** A glob for the files that it checks. */
  sources: string;
  targetsIn(view: WorkspaceView): Target[];
  /** Changes when the installed tool does. */
  identityOf(target: Target, call: Call): unknown;
  /** Checks the files on disk, with `texts` in their place. */
  check(target: Target, texts: Texts, call: Call): Promise<Findings>;
  close?(): Promise<void>;
}

const digestFor = perObject((target: Target) => digestOf(target));

/** A task for each config, or nothing if the project does not use the checker. */
export function typecheckSuite(
  checker: TypeChecker,
  view: WorkspaceView,
  owners: Owners,
): Suite | undefined {
  const { name, ecosystem } = checker;
  const targets = checker.targetsIn(view);
  if (targets.length === 0) return undefined;

  function taskOf(target: Target): Task {
    const module = owners.ofFolder(target.dir, ecosystem);
    const tool = checker.identityOf(target, { view, context: view.contextOf(module) });
    const task: Task = {
      kind: 'typecheck',
      module: module.name,
      file: target.config,
      definition: `${digestFor(target)} ${name} ${JSON.stringify(tool)}`,
      // It may well check the packages below its folder.
      uses: owners.dirsWithin(target.dir, ecosystem),
      needs: module.generators,
      isAlsoSource: true,
      waitsForStop: true,
    };
    return module.ecosystem === ecosystem
      ? task
      : { ...task, isLocal: true, uses: [childOf(target.dir, checker.sources)] };
  }

  function check({ file }: Task, texts: Texts, call: Call): Promise<Findings> {
    const target = targets.find(({ config }) => config === file);
    if (!target) throw new Error(`${name} has no config ${file}`);
    return checker.check(target, texts, call);
  }

  async function outcomeOf(task: Task, call: Call): Promise<Outcome> {
    const { failures, inputs } = await check(task, new Map(), call);
    const outcome = { ending: endingOf(failures), usage: usageOf(inputs) };
    return withNeededBuilds(outcome, task.module, view, owners, isUnresolved);
  }

  return {
    id: `typecheck ${name}`,
    runner: name,
    modules: [...new Set(targets.map(({ dir }) => owners.ofFolder(dir, ecosystem).name))],
    known: true,
    list: () => Promise.resolve({ tasks: targets.map(taskOf), parallelism: 1 }),
    findingsBefore: async (task, texts, context) => {
      const isNew = texts.has(task.file ?? '') && texts.get(task.file ?? '') === undefined;
      return isNew ? [] : (await check(task, texts, { view, context })).failures;
    },
    run: async (tasks, context, run) => {
      const { signal } = run;
      for (const task of tasks) {
        run.started(task);
        const { ending, usage } = await outcomeOf(task, { view, context, signal }).catch(troubleOf);
        if (signal.aborted) return;
        run.ended(task, ending, usage);
      }
    },
  };
}

/** TypeScript names the package, or the file in it that is not built. */
function isUnresolved({ message }: Failure, { name, dir }: Module): boolean {
  return [`module '${name}'`, `module '${name}/`, `Output file '${dir}/`].some((text) =>
    message.includes(text),
  );
}
