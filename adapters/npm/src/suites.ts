import {
  childOf,
  isWithin,
  standInSuite,
  unverified,
  type Ending,
  type Suite,
  type Task,
} from '@affected/core';
import { declares } from './manifest.ts';
import type { Package } from './packages.ts';
import { testScriptOf } from './test-script.ts';
import { VitestSuite } from './vitest/suite.ts';
import type { Workspace } from './workspace.ts';

const configsNamed = (...names: string[]): string[] =>
  names.flatMap((name) =>
    ['ts', 'mts', 'cts', 'js', 'mjs', 'cjs', 'json'].map((extension) => `${name}.${extension}`),
  );
const VITEST_CONFIGS = configsNamed('vitest.config', 'vitest.workspace', 'vitest.projects');
const VITE_CONFIGS = configsNamed('vite.config');

/** Decides which Vitest runs which tests, as the packages' own scripts and configs would. */
export async function suitesOf(workspace: Workspace): Promise<Suite[]> {
  const { all } = workspace.packages;
  const roots = all.filter(({ module, workspace: dir }) => module.dir === dir);
  const suites = await Promise.all(
    roots.map((root) =>
      suitesIn(
        workspace,
        root,
        all.filter((other) => other !== root && other.workspace === root.workspace),
      ),
    ),
  );
  return suites.flat();
}

async function suitesIn(workspace: Workspace, root: Package, members: Package[]): Promise<Suite[]> {
  const has = ({ module }: Package, names: string[]): boolean =>
    names.some((name) => workspace.view.files.has(childOf(module.dir, name)));
  const script = testScriptOf(root.manifest);
  const usesVitest = (one: Package): boolean => {
    const own = testScriptOf(one.manifest);
    const { kind } = own;
    // Under its default config alone, it would run without what the script sets up.
    if (kind === 'other' && own.mentionsVitest) return false;
    const isAvailable =
      declares(one.manifest, 'vitest') ||
      (has(one, VITE_CONFIGS) && declares(root.manifest, 'vitest'));
    return kind === 'vitest' || has(one, VITEST_CONFIGS) || (kind === 'none' && isAvailable);
  };
  const ownSuite = (one: Package): Suite[] => {
    if (one.broken !== undefined)
      return [standInSuite(one.module.name, brokenManifest(one.broken))];
    if (usesVitest(one)) return [new VitestSuite(workspace, one, [one])];
    const other = testScriptOf(one.manifest);
    return other.kind === 'other' ? [standInSuite(one.module.name, unsupported(other.text))] : [];
  };
  if (members.length === 0 || root.broken !== undefined) return ownSuite(root);
  if (!usesVitest(root)) {
    // A root script that cannot be run may be what tests the packages with no script of their own.
    const untested = members.filter((member) => ownSuite(member).length === 0);
    const isNeeded = script.kind === 'other' && (untested.length > 0 || script.mentionsVitest);
    return [
      ...members.flatMap(ownSuite),
      ...(isNeeded
        ? [
            standInSuite(
              root.module.name,
              unsupported(script.text),
              untested.map(({ module }) => module),
            ),
          ]
        : []),
    ];
  }

  const rootSuite = new VitestSuite(workspace, root, [root, ...members]);
  const found = await rootSuite.discover();
  const isCovered = (member: Package): boolean => {
    if (member.broken !== undefined) return false;
    // Until the root's config loads, it is unknown what it covers; it reports that itself.
    if ('ending' in found) return script.kind === 'vitest';
    const tests = found.tests.filter(({ file }) => workspace.packages.around(file)[0] === member);
    if (
      tests.some(({ projectRoots }) => projectRoots.some((dir) => isWithin(member.module.dir, dir)))
    )
      return true;
    const hasOwnConfig =
      has(member, VITEST_CONFIGS) ||
      (has(member, VITE_CONFIGS) && testScriptOf(member.manifest).kind === 'vitest');
    return tests.length > 0 && script.kind === 'vitest' && (found.hasProjects || !hasOwnConfig);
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
    return (
      script.kind === 'vitest' && !(await suite.list()).tasks.some((task) => task.file === file)
    );
  };
  return [rootSuite, ...[...own.values()].flat()];
}

function brokenManifest(message: string): Ending {
  return { status: 'failed', failures: [{ name: 'cannot be loaded', message }] };
}

function unsupported(script: string): Ending {
  return unverified(
    `its test script (${script}) is not a plain Vitest run; give it a "command" in affected.config.json`,
  );
}
