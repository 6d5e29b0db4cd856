import type { Module, WorkspaceView } from '@affected/core';
import type { Build } from './build.ts';
import type { Wishes } from './choice.ts';
import { Modules } from './modules.ts';
import type { Model, Project } from './protocol.ts';
import { Reach } from './reach.ts';
import { sharedScriptsOf } from './shared-scripts.ts';
import type { Sources } from './sources.ts';
import { testTargetsOf, untestedIn, type TestTarget, type Untested } from './targets.ts';

/** What follows from a model, the config and the names of the files. No source edit changes it. */
export interface Layout {
  model: Model;
  modules: Modules;
  tests: TestTarget[];
  untested: Untested[];
  sharedScripts: string[];
  reach: Reach;
}

export function layoutOf(
  build: Build,
  model: Model,
  view: WorkspaceView,
  earlier: readonly Module[],
  sources: Sources,
): Layout {
  const modules = new Modules(build, model, earlier, sources);
  const commonVariant = view.settingsOf(build.rootModule).variant;
  const { kinds } = view.contextOf(build.rootModule);
  const wishesOf = (project: Project): Wishes => ({
    own: view.settingsOf(modules.of(project)),
    commonVariant,
    kinds,
  });
  const tests = modules.projects.flatMap((one) => testTargetsOf(one, model, wishesOf(one)));
  const chosen = tests.filter(({ leftOut }) => !leftOut);
  const untested = untestedIn(modules.projects, model, wishesOf, chosen, sources);
  const sharedScripts = sharedScriptsOf(model, view);
  const graph = modules.link(tests, sharedScripts);
  const reach = new Reach(model, modules, graph, sharedScripts, sources);
  return { model, modules, tests, untested, sharedScripts, reach };
}
