import {
  ModuleGraph,
  standIn,
  unverified,
  type Ecosystem,
  type Module,
  type Suite,
  type WorkspaceView,
} from '@affected/core';
import { ECOSYSTEM, type Build } from './build.ts';
import { pathsNamedOutside } from './discovery.ts';
import type { Sources } from './sources.ts';

/**
 * Stands for a build until Gradle has described it. That can take a minute, so it is asked only when
 * a change reaches the build's folder or a place that its scripts name.
 */
export function sketchOf(
  build: Build,
  view: WorkspaceView,
  earlier: readonly Module[],
  sources: Sources,
  learn: () => Promise<void>,
): Ecosystem {
  // In an ecosystem of its own, it shares its files with the builds nested in it.
  const root = { ...build.rootModule, ecosystem: `${ECOSYSTEM} in ${build.dir}` };
  const graph = new ModuleGraph(earlier);
  const outside = pathsNamedOutside(build.dir, view).filter(
    (path) => sources.within(path).length > 0,
  );
  const ownersOf = (path: string): Module[] =>
    sources.within(path).flatMap((file) => graph.ownersOf(file));
  const placeholders = [
    ...outside
      .filter((path) => graph.ownersOf(path).length === 0)
      .map((dir) => ({ ...root, name: `${dir} for ${build.dir}`, dir })),
    // The config may name projects that only Gradle knows of.
    ...Object.keys(view.settings)
      .filter((name) => name.startsWith(root.name) && name !== root.name)
      .map((name) => ({ ...root, name })),
  ];
  const needed = new Set([...placeholders, ...outside.flatMap(ownersOf)].map(({ name }) => name));
  const dependencies = [...needed].map((to) => ({ to, testOnly: true }));

  const suite: Suite = {
    id: `gradle ${build.dir}`,
    runner: 'Gradle',
    modules: [root.name],
    known: false,
    learn,
    warm: () => void (build.isCentral && learn()),
    list: () => {
      const ending = build.trouble ?? unverified('its build logic changed while Gradle read it');
      return Promise.resolve({ tasks: [standIn(root.name, ending)], parallelism: 1 });
    },
    run: () => Promise.resolve(),
  };
  return {
    modules: [{ ...root, dependencies }, ...placeholders],
    imports: new Map(),
    suites: [suite],
  };
}
