import {
  groupBy,
  perObject,
  standInSuite,
  unverified,
  type Ecosystem,
  type Module,
  type Suite,
} from '@affected/core';
import type { Workspace } from '../workspace.ts';
import { keysOf, type Build } from './build.ts';
import { buildGraphOf, type BuildGraph } from './graph.ts';
import { buildsInReachOf } from './reach.ts';
import { BuildSuite } from './suite.ts';

/** The workspace's ecosystem: these suites of tests, and the builds that they may need. */
export function withBuilds(workspace: Workspace, suites: readonly Suite[]): Ecosystem {
  const { packages, imports } = workspace;
  if (packages.all.length === 0) return { modules: [], imports, suites: [...suites] };
  const graph = buildGraphOf(workspace);
  const withCommand = (module: Module): Module =>
    workspace.view.settingsOf(module).command
      ? {
          ...module,
          needs: [...(module.needs ?? []), ...keysOf(buildsInReachOf(workspace, module.dir))],
        }
      : module;
  return {
    modules: modulesOf(graph).map(withCommand),
    imports,
    suites: [
      ...suites,
      ...groupsOf(graph).map((builds) => new BuildSuite(workspace, suiteOf(builds[0]), builds)),
      ...troublesIn(workspace),
    ],
  };
}

function suiteOf({ key, recipe }: Build): string {
  return recipe.projects.length > 0 ? `tsc -b ${recipe.dir}` : key;
}

const groupsOf = perObject((graph: BuildGraph) => {
  const isUsed = (build: Build): boolean =>
    !build.isPresumed || graph.generatorsOf(build.pkg).includes(build);
  return groupBy(graph.catalog.all.filter(isUsed), suiteOf);
});

/** Each with the builds that its tests need, whatever they load. */
const modulesOf = perObject((graph: BuildGraph): Module[] => {
  const { packages } = graph.workspace;
  if (groupsOf(graph).length === 0) return packages.all.map(({ module }) => module);
  const generates = [...graph.catalog.generators.keys()].some(
    (pkg) => graph.generatorsOf(pkg).length > 0,
  );
  return packages.all.map((pkg) => {
    const around = packages.around(pkg.module.dir);
    const inReach = generates ? new Set([...around, ...graph.closureOf([pkg])]) : [];
    const generators = keysOf([...inReach].flatMap((one) => graph.generatorsOf(one)));
    const declared = [
      ...graph.dependsOn.ofTests(pkg),
      ...around.flatMap((one) => graph.configNeedsOf(one)),
    ];
    const needs = [...generators, ...keysOf(declared)];
    return needs.length > 0 ? { ...pkg.module, needs, generators } : pkg.module;
  });
});

/** Without its task runner's config, nobody knows what a workspace's tests depend on. */
function troublesIn(workspace: Workspace): Suite[] {
  const { all, trouble } = workspace.packages;
  const troubles = new Map(buildGraphOf(workspace).catalog.troubles);
  if (trouble !== undefined) troubles.set('.', trouble);
  return [...troubles].flatMap(([dir, message]) => {
    const modules = all.filter((pkg) => pkg.workspace === dir).map(({ module }) => module);
    const root = modules.find((module) => module.dir === dir);
    if (!root) return [];
    const suite = standInSuite(root.name, unverified(message), modules);
    const list: Suite['list'] = async () => {
      const { tasks, parallelism } = await suite.list();
      // The root may have a test task of its own.
      return { tasks: tasks.map((task) => ({ ...task, kind: 'graph' })), parallelism };
    };
    return [{ ...suite, id: `graph ${dir}`, list }];
  });
}
