import { posix } from 'node:path';
import {
  folderOf,
  isWithin,
  ModuleGraph,
  parentOf,
  standIn,
  unverified,
  type Ecosystem,
  type Module,
  type Suite,
  type WorkspaceView,
} from '@affected/core';
import { ECOSYSTEM, type Build } from './build.ts';
import { discover, scriptTexts } from './discovery.ts';
import { isAmong } from './folders.ts';
import type { Sources } from './sources.ts';

/** The start of a string, less a variable such as `$rootDir/`. */
const STRING = /["'](?:\$\{?[\w.]+\}?\/)?([^"'$\s]+)/g;

/**
 * Stands for a build until Gradle has described it. That can take a minute, so it is asked only when
 * a change reaches the build's own files or a place that its scripts name or its tests read.
 */
export function sketchOf(
  build: Build,
  view: WorkspaceView,
  earlier: readonly Module[],
  sources: Sources,
  learn: () => Promise<void>,
): Ecosystem {
  // In an ecosystem of its own, it shares its folder with any other build there.
  const ecosystem = `${ECOSYSTEM} in ${build.dir}`;
  const plain = { ...build.rootModule, ecosystem };
  const nested = earlier.filter(({ dir }) => dir !== build.dir && isWithin(build.dir, dir));
  const paths = [
    ...pathsNamedBy(build.dir, view, nested.length > 0).filter((one) => sources.has(one)),
    ...build.placesRead(view),
  ].filter((path) => !isWithin(path, build.dir));
  const graph = new ModuleGraph(paths.length + nested.length > 0 ? earlier : []);
  const placeholders = [
    ...[...new Set(paths)]
      .filter((path) => !isWithin(build.dir, path) && graph.ownersOf(path).length === 0)
      .map((dir) => ({ ...plain, name: `${dir} for ${build.dir}`, dir })),
    // The config may name projects that only Gradle knows of.
    ...Object.keys(view.settings)
      .filter((name) => name.startsWith(plain.name) && name !== plain.name)
      .map((name) => ({ ...plain, name, isWorkspaceRoot: true })),
  ];
  const named = new Set(paths);
  const logic = discover(view).logic.filter((file) => isWithin(build.dir, file));
  // A module around the build owns its files too, which does not make the build use that module.
  const ownersOf = (path: string): Module[] =>
    graph
      .ownersOf(path)
      .filter(({ dir }) => !(isWithin(build.dir, path) && isWithin(dir, build.dir)));
  const needed = [
    ...placeholders,
    ...[...paths, ...logic].flatMap(ownersOf),
    ...earlier.filter(({ dir }) => isAmong(named, dir)),
    ...nested.filter((one) => one.ecosystem.startsWith(ECOSYSTEM) || sources.hasCode(one.dir)),
  ];
  const dependencies = [...new Set(needed)].map(({ name }) => ({ to: name, testOnly: true }));

  const suite: Suite = {
    id: `gradle ${build.dir}`,
    runner: 'Gradle',
    modules: [plain.name],
    known: false,
    learn,
    warm: () => void (build.isCentral && learn()),
    list: () => {
      const ending = build.trouble ?? unverified('its build logic changed while Gradle read it');
      return Promise.resolve({ tasks: [standIn(plain.name, ending)], parallelism: 1 });
    },
    run: () => Promise.resolve(),
  };
  return {
    // As a workspace root, it leaves the packages of other ecosystems their files.
    modules: [{ ...plain, dependencies, isWorkspaceRoot: true }, ...placeholders],
    imports: new Map(),
    suites: [suite],
  };
}

/** The places that a build's scripts seem to name: those outside its folder, and with `inside` all. */
function pathsNamedBy(dir: string, view: WorkspaceView, inside: boolean): string[] {
  const paths = [...scriptTexts(view)]
    .filter(([script]) => isWithin(dir, script) && !script.endsWith('.toml'))
    .flatMap(([script, text]) =>
      [...text.matchAll(STRING)]
        .map(([, path = '']) => path)
        .filter((path) => inside || path.startsWith('../'))
        // A project's path is usually that of its folder.
        .map((path) => path.replaceAll(':', '/'))
        .flatMap((path) => [dir, parentOf(script)].map((base) => folderOf(posix.join(base, path)))),
    );
  return [...new Set(paths)];
}
