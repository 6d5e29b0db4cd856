import { join } from 'node:path';
import {
  childOf,
  digestOf,
  lineageOf,
  type Input,
  type Memo,
  type RunContext,
} from '@affected/core';
import type { Resident } from '@affected/process';
import { installRecordsIn } from '@affected/workspace';
import { findNodeTests } from '../node-test/discovery.ts';
import type { Package } from '../packages.ts';
import { scriptVariablesOf, targetVariablesOf } from '../script/launch.ts';
import { isPlugAndPlay } from '../script/plug-and-play.ts';
import { calledIn, type RunnerCall, type RunnerKind } from '../script/runners.ts';
import { isRunnerScript, testScriptOf } from '../test-script.ts';
import type { Workspace } from '../workspace.ts';
import { expandGlob } from './expand-glob.ts';
import { StartError, type HostSpec } from './hosts.ts';
import { discoverySchema, listedSchema, type Discovery } from './protocol.ts';

const RUNNERS = {
  vitest: { name: 'Vitest', command: 'vitest run' },
  jest: { name: 'Jest', command: 'jest' },
  'node-test': { name: 'node:test', command: 'node --test' },
};
const NEEDS_SCRIPT: Discovery = {
  tests: [],
  hasProjects: false,
  passWithNoTests: false,
  hasCoverageGate: false,
  parallelism: 1,
  needsScript: true,
};

/** A test runner as one package calls it: how its host starts, and which files it finds. */
export class Runner {
  readonly id: string;
  readonly name: string;
  /** For a package whose `test` script does not call it. */
  readonly command: string;
  /** Stands for its flags and variables. */
  readonly definition: string;
  readonly isScripted: boolean;
  /** Where the runner's own manifest may lie. */
  readonly manifests: Input[];
  readonly #workspace: Workspace;
  readonly #home: Package;
  readonly #call: RunnerCall;
  /** Its script also builds. */
  readonly #builds: boolean;
  readonly #installed: Input[];
  readonly #memo: Memo<Discovery>;

  constructor(workspace: Workspace, kind: RunnerKind, home: Package) {
    const { view } = workspace;
    const { dir } = home.module;
    const context = view.contextOf(home.module);
    const script = testScriptOf(home.manifest, (glob) => expandGlob(glob, dir, view.files));
    this.id = `${kind} ${dir}`;
    ({ name: this.name, command: this.command } = RUNNERS[kind]);
    this.#workspace = workspace;
    this.#home = home;
    this.isScripted = script.kind === kind;
    const own = isRunnerScript(script) && this.isScripted ? script : undefined;
    const { args = [], nodeArgs = [], env = {} } = own ?? {};
    this.#call = { kind, args, nodeArgs, env: { ...targetVariablesOf(home, context.env), ...env } };
    this.definition = digestOf(this.#call);
    this.#builds = own?.builds ?? false;
    this.manifests = lineageOf(dir).map(
      (folder): Input => `file:${childOf(folder, `node_modules/${kind}/package.json`)}`,
    );
    this.#installed = [
      ...installRecordsIn(dir).map((file): Input => `file:${file}`),
      ...this.manifests,
    ];
    this.#memo = view.memo(`${this.id} ${this.definition}`, context, discoverySchema);
  }

  /** Whether its files are known without starting it. */
  get isKnown(): boolean {
    return this.#call.kind === 'node-test' || this.#memo.known;
  }

  async findTests(): Promise<Discovery> {
    const { view } = this.#workspace;
    const { module } = this.#home;
    const context = view.contextOf(module);
    if (isPlugAndPlay(view, module.dir)) return NEEDS_SCRIPT;
    if (this.#call.kind === 'node-test') {
      const found = findNodeTests(view.files, module.dir, this.#call, context);
      // They may be among the files that git ignores.
      return found.tests.length > 0 ? found : NEEDS_SCRIPT;
    }
    const found = await this.#memo
      .get(
        async () => {
          const { value, inputs } = await this.use(context, (host) =>
            host.call('list', undefined, listedSchema),
          );
          return { value, inputs: [...inputs, ...this.#installed] };
        },
        // Jest's crawl of the tree is not recorded.
        this.#call.kind === 'jest' ? context.epoch : '',
      )
      .catch((error: unknown) => {
        if (error instanceof StartError && error.trouble.cause === 'unsupported')
          return NEEDS_SCRIPT;
        throw error;
      });
    // As in `tsc && jest dist`, whose test files are output.
    const isBuilt = this.#builds && !found.tests.some(({ file }) => view.files.has(file));
    return isBuilt && !found.passWithNoTests ? NEEDS_SCRIPT : found;
  }

  use<T>(context: RunContext, work: (host: Resident) => Promise<T>): Promise<T> {
    return this.#workspace.hosts.useFresh(this.specFor(context), work);
  }

  specFor(context: RunContext): HostSpec {
    const { view, packages } = this.#workspace;
    const { module, manifest, project } = this.#home;
    const cwd = project?.test?.cwd ?? module.dir;
    const { args, nodeArgs, env } = calledIn(join(context.root, cwd), this.#call);
    const variables = { ...context.env, ...scriptVariablesOf(manifest, 'test'), ...env };
    return {
      name: this.name,
      script: `${this.#call.kind}-host.js`,
      dir: module.dir,
      cwd,
      args,
      nodeArgs,
      context: { ...context, env: variables },
      setting: digestOf([packages.digest, this.#installed.map((input) => view.digest(input))]),
    };
  }
}
