import {
  childOf,
  isWithin,
  lineageOf,
  standInSuite,
  type Ending,
  type Suite,
  type Task,
} from '@affected/core';
import { parseJson } from '@affected/workspace';
import { HostedSuite } from './hosted/suite.ts';
import { declares } from './manifest.ts';
import type { Package } from './packages.ts';
import { CHECKS, e2ePartOf, restOf, unitPartOf, WHOLE } from './script/parts.ts';
import type { RunnerKind } from './script/runners.ts';
import { ScriptSuite } from './script/suite.ts';
import { hasOwnSetting, isRunnerScript, testScriptOf } from './test-script.ts';
import type { Workspace } from './workspace.ts';

const configsNamed = (...names: string[]): string[] =>
  names.flatMap((name) =>
    ['ts', 'mts', 'cts', 'js', 'mjs', 'cjs', 'json'].map((extension) => `${name}.${extension}`),
  );
const CONFIGS: Record<RunnerKind, string[]> = {
  vitest: configsNamed('vitest.config', 'vitest.workspace', 'vitest.projects'),
  jest: configsNamed('jest.config'),
  'node-test': [],
};
const VITE_CONFIGS = configsNamed('vite.config');
const TEST_LIKE = /(^|\/)_*(tests?|specs?)_*\/|[._-](test|spec)\.\w+$/;

/** Decides which runner runs which tests, as the packages' own scripts and configs would. */
export async function suitesOf(workspace: Workspace): Promise<Suite[]> {
  const { all } = workspace.packages;
  const roots = all.filter(({ module, workspace: dir }) => module.dir === dir);
  const suites = await Promise.all(
    roots.map((root) => suitesIn(workspace, root, membersOf(workspace, root))),
  );
  return [...suites.flat(), ...all.flatMap((one) => e2eSuiteOf(workspace, one))];
}

async function suitesIn(workspace: Workspace, root: Package, members: Package[]): Promise<Suite[]> {
  const ownSuite = (one: Package): Suite[] => ownSuiteOf(workspace, one, root);
  if (members.length === 0 || root.broken !== undefined) return ownSuite(root);
  const script = testScriptOf(root.manifest);
  const isIndex = !isRunnerScript(script) && listsNxProjects(workspace, root);
  const kind = isIndex ? undefined : runnerOf(workspace, root, root);
  if (!kind) {
    const own = members.map(ownSuite);
    // Otherwise it is taken to gather the members' scripts in a way of its own.
    const isNeeded =
      script.kind === 'other' &&
      (script.mentionsRunner ||
        own.some((suites) => suites.length === 0) ||
        hasOwnTests(workspace, root));
    return [...own.flat(), ...(isNeeded ? [new ScriptSuite(workspace, root, WHOLE, members)] : [])];
  }

  const rootSuite = new HostedSuite(workspace, kind, root, members);
  const found = await rootSuite.discover();
  const isScripted = script.kind === kind;
  const allTests = 'ending' in found ? [] : found.tests;
  const testsOf = new Map<Package | undefined, typeof allTests>();
  for (const test of allTests)
    testsOf.getOrInsert(workspace.packages.ownerOf(test.file), []).push(test);
  const isCovered = (member: Package): boolean => {
    const ownScript = testScriptOf(member.manifest);
    const own = ownScript.kind;
    if (member.broken !== undefined) return false;
    // The root's runner does not run what the member's script gives to another.
    if (own === 'other' && !ownScript.mentionsRunner) return false;
    if (isRunnerScript(ownScript)) {
      if (own !== kind && !(isScripted && isLeftover(workspace, member, ownScript.kind)))
        return false;
      // A config that no script runs must not drop what the member's script or target sets up.
      if (!isScripted && (hasOwnSetting(ownScript) || member.project?.test?.env)) return false;
    }
    // Until the root's config loads, it is unknown what it covers; it reports that itself.
    if ('ending' in found) return isScripted;
    const tests = testsOf.get(member) ?? [];
    if (
      tests.some(({ projectRoots }) => projectRoots.some((dir) => isWithin(member.module.dir, dir)))
    )
      return true;
    const hasOwnConfig =
      hasConfig(workspace, member, kind) ||
      (has(workspace, member, VITE_CONFIGS) && own === 'vitest');
    return tests.length > 0 && isScripted && (found.hasProjects || !hasOwnConfig);
  };
  const own = new Map(
    members
      .filter((member) => !isCovered(member))
      .map((member) => [member.module.name, ownSuite(member)]),
  );

  // Where a package has a suite of its own, the root keeps only what the root's script alone would run.
  rootSuite.keeps = async ({ module, file }: Task): Promise<boolean> => {
    const [suite] = own.get(module) ?? [];
    if (!suite) return true;
    return isScripted && !(await suite.list()).tasks.some((task) => task.file === file);
  };
  const rests = members
    .filter(({ module }) => !own.has(module.name))
    .flatMap((one) => restOf(one.manifest).map((part) => new ScriptSuite(workspace, one, part)));
  return [rootSuite, ...[...own.values()].flat(), ...rests];
}

function ownSuiteOf(workspace: Workspace, one: Package, root: Package): Suite[] {
  if (one.broken !== undefined) return [standInSuite(one.module.name, brokenManifest(one.broken))];
  const runner = runnerOf(workspace, one, root);
  if (runner) return [new HostedSuite(workspace, runner, one)];
  const { kind } = testScriptOf(one.manifest);
  const part =
    kind === 'other' ? WHOLE : (unitPartOf(one.manifest) ?? (kind === 'checks' && CHECKS));
  return part ? [new ScriptSuite(workspace, one, part)] : [];
}

function e2eSuiteOf(workspace: Workspace, one: Package): Suite[] {
  const part = e2ePartOf(one.manifest);
  return part ? [new ScriptSuite(workspace, one, part, membersOf(workspace, one))] : [];
}

function membersOf({ packages }: Workspace, root: Package): Package[] {
  if (root.workspace !== root.module.dir) return [];
  return packages.all.filter((other) => other !== root && other.workspace === root.module.dir);
}

function runnerOf(workspace: Workspace, one: Package, root: Package): RunnerKind | undefined {
  const script = testScriptOf(one.manifest);
  if (isRunnerScript(script)) return script.kind;
  // Under its config alone, a runner would lack what the script sets up.
  if (script.kind === 'other' || e2ePartOf(one.manifest)?.needsContainer) return undefined;
  const configured = (['vitest', 'jest'] as const).find((kind) => hasConfig(workspace, one, kind));
  if (configured || script.kind !== 'none') return configured;
  const hasVitest =
    declares(one.manifest, 'vitest') ||
    (has(workspace, one, VITE_CONFIGS) && declares(root.manifest, 'vitest'));
  return hasVitest ? 'vitest' : undefined;
}

function has({ view }: Workspace, { module }: Package, names: string[]): boolean {
  return names.some((name) => view.files.has(childOf(module.dir, name)));
}

function hasConfig(workspace: Workspace, one: Package, kind: RunnerKind): boolean {
  if (has(workspace, one, CONFIGS[kind])) return true;
  const file = childOf(one.module.dir, 'package.json');
  const text = kind === 'jest' ? (workspace.view.read(file) ?? '') : '';
  return /"jest"\s*:\s*\{/.test(text) && 'jest' in Object(parseJson(file, text));
}

/** Nx generates such a config for editors. Loading it would start Nx's daemon. */
function listsNxProjects({ view }: Workspace, { module }: Package): boolean {
  return CONFIGS.jest.some((name) => {
    const file = childOf(module.dir, name);
    return view.files.has(file) && /getJestProjects\w*\(\),?\s*\}/.test(view.read(file) ?? '');
  });
}

/** Whether a script names a runner that the project no longer has. */
function isLeftover({ view, packages }: Workspace, { module }: Package, kind: RunnerKind): boolean {
  return (
    kind !== 'node-test' &&
    !packages.around(module.dir).some(({ manifest }) => declares(manifest, kind)) &&
    !lineageOf(module.dir).some((dir) => view.exists(childOf(dir, `node_modules/${kind}`)))
  );
}

function hasOwnTests({ view, packages }: Workspace, one: Package): boolean {
  return [...view.files].some((file) => TEST_LIKE.test(file) && packages.ownerOf(file) === one);
}

function brokenManifest(message: string): Ending {
  const [, file, line] = /^(.+?):(\d+) /.exec(message) ?? [];
  const failure = { name: 'cannot be loaded', message, file, line: Number(line) || undefined };
  return { status: 'failed', failures: [failure] };
}
