import { join } from 'node:path';
import {
  childOf,
  digestOf,
  unverified,
  type Ending,
  type Env,
  type Input,
  type Listing,
  type Run,
  type RunContext,
  type Suite,
  type Task,
  type WorkspaceView,
} from '@affected/core';
import type { Command as Launch } from '@affected/core/projects';
import { runWhole } from '@affected/process';
import { installRecordsIn, type Command } from '@affected/workspace';
import { keysOf } from '../builds/build.ts';
import { buildsInReachOf } from '../builds/reach.ts';
import { assess } from '../doubts.ts';
import type { Package } from '../packages.ts';
import type { Workspace } from '../workspace.ts';
import { launchOf, targetVariablesOf } from './launch.ts';
import { plugAndPlayFilesOf } from './plug-and-play.ts';
import { CannotPrune, prune } from './prune.ts';
import { stepsIn } from './steps.ts';

/** Outside CI, these watch or write snapshots unasked. So may the `test` script of another folder. */
const INTERACTIVE =
  /\b(jest|vitest|react-scripts|react-app-rewired|craco|vue-cli-service|ava)\b|\b(npm|pnpm|yarn) [^&;|]*\btest(?=\s|$)/;
/** How Jest, Vitest and Mocha say why they exit with 1. */
const NO_TESTS =
  /^(No tests found, exiting with code 1|(Error: )?No test files found(?!.*code 0))/m;

/** Which part of a package's scripts a task runs. */
export interface ScriptPart {
  kind: string;
  script: string;
  isWanted: (command: Command) => boolean;
  /** Stands in for the script if that has no wanted command. */
  otherwise?: string;
  /** Why it runs only when asked for. */
  leftOut?: string;
}

/** Whether `-t` or the config file asks for a kind of suite that is left out by default. */
export function isAskedFor(view: WorkspaceView, { module }: Package, kind: string): boolean {
  const { include = [] } = view.settingsOf(module);
  return [...view.contextOf(module).kinds, ...include].includes(kind);
}

/** A script that runs whole, as one task of its package. */
export class ScriptSuite implements Suite {
  readonly id: string;
  readonly runner: string;
  readonly modules: string[];
  readonly known = true;
  readonly #workspace: Workspace;
  readonly #home: Package;
  readonly #covered: Package[];
  readonly #part: ScriptPart;

  /** `covered` are the other packages that the script may test. */
  constructor(workspace: Workspace, home: Package, part: ScriptPart, covered: Package[] = []) {
    this.id = `script ${part.kind} ${home.module.dir}`;
    this.runner = `the script "${part.script}"`;
    this.modules = [home, ...covered].map(({ module }) => module.name);
    this.#workspace = workspace;
    this.#home = home;
    this.#covered = covered;
    this.#part = part;
  }

  list(): Promise<Listing> {
    const { module } = this.#home;
    const context = this.#workspace.view.contextOf(module);
    const invocation = this.#invocation(context);
    const task: Task = {
      kind: this.#part.kind,
      module: module.name,
      definition: digestOf(invocation),
      uses: this.#covered.map((other) => other.module.dir),
      needs: keysOf(
        [this.#home, ...this.#covered].flatMap((one) =>
          buildsInReachOf(this.#workspace, one.module.dir),
        ),
      ),
      ending: this.#exclusion() ?? ('status' in invocation ? invocation : undefined),
    };
    return Promise.resolve({ tasks: [task], parallelism: 1 });
  }

  async run([task]: readonly Task[], context: RunContext, run: Run): Promise<void> {
    const { dir } = this.#home.module;
    const invocation = this.#invocation(context);
    if (!task || 'status' in invocation) return;
    run.started(task);
    const env = { ...context.env, ...invocation.env };
    const ending = await runWhole(
      invocation.argv,
      { cwd: join(context.root, dir), env },
      run.signal,
    );
    if (!ending) return;
    const files = [
      ...installRecordsIn(dir),
      ...plugAndPlayFilesOf(dir),
      // Naming a file of a package brings all its files into a blind footprint.
      ...this.#covered.map(({ module }) => childOf(module.dir, 'package.json')),
    ];
    const inputs = files.map((file): Input => `file:${file}`);
    const usage = { inputs, code: [], outputs: [], blind: 'runs as one script' };
    const isEmpty = NO_TESTS.test(ending.output ?? '');
    const result = isEmpty
      ? unverified(`${this.runner} found no test files`, ending.output)
      : ending;
    run.ended(task, ...assess(this.#workspace, dir, result, usage, []));
  }

  #exclusion(): Ending | undefined {
    const { kind, leftOut } = this.#part;
    if (leftOut === undefined || isAskedFor(this.#workspace.view, this.#home, kind))
      return undefined;
    return { status: 'excluded', failures: [], note: `${leftOut}; run it with -t ${kind}` };
  }

  /** The script through its package manager, or what is wanted of it through a shell. */
  #invocation(context: RunContext): Launch | Ending {
    const { view } = this.#workspace;
    const { manifest, testCommand } = this.#home;
    const { script, isWanted, otherwise = '' } = this.#part;
    const steps = stepsIn(manifest.scripts, script);
    const wanted = steps.flatMap(({ commands }) => commands).filter(isWanted);
    let pruned: string | undefined;
    try {
      pruned = wanted.length > 0 ? prune(steps, isWanted) : otherwise;
    } catch (error) {
      if (!(error instanceof CannotPrune)) throw error;
      return unverified(
        `its script "${script}" cannot run without "${error.message}"; give it a "command" in affected.config.json`,
      );
    }
    const texts = pruned === undefined ? steps.map(({ text }) => text) : [pruned];
    const all = [...texts, ...wanted.flatMap(({ words }) => words)].join(' ');
    const ci: Env = INTERACTIVE.test(all) ? { CI: context.env.CI ?? 'true' } : {};
    const isTarget = testCommand && script === 'test' && pruned === undefined;
    const { argv, env } = isTarget ? testCommand : launchOf(view, this.#home, script, pruned);
    return { argv, env: { ...targetVariablesOf(this.#home, context.env), ...ci, ...env } };
  }
}
