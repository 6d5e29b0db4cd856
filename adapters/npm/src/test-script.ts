import { perObject } from '@affected/core';
import {
  commandsOf,
  stepsOf,
  UNKNOWN,
  type Command,
  type Expand,
  type Scripts,
  type Step,
} from '@affected/workspace';
import type { Manifest } from './manifest.ts';
import { CLEANS_OUTPUT, lineOf, roleOf, type Role } from './script/roles.ts';
import { PWD, runnerIn, type RunnerCall } from './script/runners.ts';

/** What a package's `test` script comes down to. */
export type TestScript =
  /** It runs no test that a hook may run. */
  | { kind: 'none' }
  /** It only runs the scripts of other packages. */
  | { kind: 'gatherer' }
  /** It only lints or checks types. */
  | { kind: 'checks' }
  | RunnerScript
  /** It may run a known runner, but then in a way that only a shell can follow. */
  | { kind: 'other'; mentionsRunner: boolean };

export interface RunnerScript extends RunnerCall {
  /** Other tests follow the runner's. */
  hasMore: boolean;
  /** It also builds the package. */
  builds: boolean;
}

/** The scripts that build a package. */
export const BUILD_NAMES = ['build', 'compile'];
const OTHER_SETTING = /^(-c|-r|--config|--root|--dir|--mode|--environment)(=|$)/;
const RUNNER_NAME = /(^|[\s/])(vitest|jest)(\s|$|\.m?js)/;
/** Under these, node:test shares a process or a set-up between its files. */
const JOINS_FILES = /^--(test-global-setup|(experimental-)?(test-isolation=none|config-file))/;

export function isRunnerScript(script: TestScript): script is RunnerScript {
  return 'args' in script;
}

export function testScriptOf(manifest: Manifest, expand?: Expand): TestScript {
  const { script, hasGlobs } = unexpandedOf(manifest);
  return expand && hasGlobs ? analyse(manifest, expand) : script;
}

const unexpandedOf = perObject((manifest: Manifest) => {
  const globs: string[] = [];
  const script = analyse(manifest, (glob) => (globs.push(glob), [glob]));
  return { script, hasGlobs: globs.length > 0 };
});

function analyse({ scripts }: Manifest, expand: Expand): TestScript {
  const steps = stepsOf(scripts, ['test'], expand);
  const commands = steps.flatMap((step) => step.commands);
  const withRole = (...roles: Role[]): Command[] =>
    commands.filter((command) => roles.includes(roleOf(command)));
  if (withRole('container').length > 0) return { kind: 'none' };

  const runs = withRole('vitest', 'jest', 'node-test');
  const others = withRole('other').filter(({ chain }) => !chain.includes('posttest'));
  const call = commonCall(runs);
  const builds = withRole('build');
  const isPrepared = builds.some(
    (build) => isOnlyForTests(build, scripts, expand) && !standsAlone(runs, [build], steps),
  );
  if (call && !isPrepared && standsAlone(runs, others, steps)) {
    // node:test would find the tests that a build writes, which git ignores.
    const needsBuild = call.kind === 'node-test' && builds.length > 0;
    if (!needsBuild) return { ...call, hasMore: others.length > 0, builds: builds.length > 0 };
  }
  if (runs.length + others.length > 0) {
    const lines = others.map(lineOf);
    const mentionsRunner = runs.length > 0 || lines.some((line) => RUNNER_NAME.test(line));
    return { kind: 'other', mentionsRunner };
  }
  if (withRole('gatherer').length > 0) return { kind: 'gatherer' };
  return { kind: withRole('check', 'build').length > 0 ? 'checks' : 'none' };
}

/** Whether a runner's script asks for more than its config does. */
export function hasOwnSetting({ args, nodeArgs, env }: RunnerCall): boolean {
  const hasVariables = Object.keys(env).length > 0;
  return hasVariables || nodeArgs.length > 0 || args.some((word) => OTHER_SETTING.test(word));
}

/** Whether no build of the package would do what this command does. `tsc` is mostly a type check. */
function isOnlyForTests(command: Command, scripts: Scripts, expand: Expand): boolean {
  const line = lineOf(command);
  if (command.gathers || CLEANS_OUTPUT.test(line) || /^(vue-)?tsc\b/.test(line)) return false;
  return !BUILD_NAMES.flatMap((name) => commandsOf(scripts, [name], expand))
    .map(lineOf)
    .includes(line);
}

/** The one call that does what all of these do, if there is one and it needs no shell. */
function commonCall(runs: Command[]): RunnerCall | undefined {
  const calls = runs.flatMap((run) => runnerIn(run) ?? []);
  const [first, ...more] = calls;
  const words = calls.flatMap(({ args, nodeArgs, env }) => [
    ...args,
    ...nodeArgs,
    ...Object.values(env),
  ]);
  if (words.some((word) => word.replace(PWD, '').includes(UNKNOWN) || JOINS_FILES.test(word)))
    return undefined;
  if (!first || more.length === 0) return first;
  // Several runs of Vitest, such as one for each project, are covered by one without flags.
  const isCovered =
    calls.every(
      ({ kind, env }) => kind === 'vitest' && JSON.stringify(env) === JSON.stringify(first.env),
    ) && !words.some((word) => OTHER_SETTING.test(word));
  return isCovered ? { ...first, args: [] } : undefined;
}

/** Whether no unknown command comes before a run, where it may set something up, or beside it. */
function standsAlone(runs: Command[], others: Command[], steps: Step[]): boolean {
  const lines = (commands: Command[]): string[] => commands.map(lineOf);
  const leaves = (step: Step): Step[] => step.inner?.flatMap(leaves) ?? [step];
  const flat = steps.flatMap(leaves).map(({ commands }) => lines(commands));
  const holds = (commands: Command[]) => (step: string[]) =>
    lines(commands).some((line) => step.includes(line));
  return others.length === 0 || flat.findIndex(holds(others)) > flat.findLastIndex(holds(runs));
}
