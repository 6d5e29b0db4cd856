import { childOf, standInSuite, type Suite } from '@affected/core';
import { VIRTUAL_ENVS } from '@affected/workspace';
import type { Project } from './projects.ts';
import { PytestSuite } from './suite.ts';
import type { Workspace } from './workspace.ts';

/**
 * Each project runs its own tests, in its own folder and process, since two may hold modules of one
 * name. One with no pytest config belongs to an outer project's run if that names it in `testpaths`,
 * or if it is a mere folder with requirements: no package, and no environment of its own.
 */
export async function suitesOf(workspace: Workspace): Promise<Suite[]> {
  const { projects, view, reached } = workspace;
  const has = ({ module }: Project, name: string): boolean =>
    view.exists(childOf(module.dir, name));
  const isConfigured = ({ manifest }: Project): boolean => manifest.pytestConfig !== undefined;
  const setsUpPytest = (project: Project): boolean =>
    isConfigured(project) || has(project, 'conftest.py');
  const isMereFolder = (project: Project): boolean =>
    project.manifest.name === undefined &&
    !VIRTUAL_ENVS.some((name) => has(project, `${name}/pyvenv.cfg`));
  const covered = new Set<string>();
  const suites: Suite[] = [];

  for (const project of projects.all.toSorted((a, b) => depthOf(a) - depthOf(b))) {
    const { module, manifest, hasTests } = project;
    if (covered.has(module.name)) continue;
    const hasTestpaths = /^\s*testpaths\b/m.test(manifest.pytestConfig ?? '');
    const outer = projects.around(module.dir);
    const members = (setsUpPytest(project) ? projects.below(project) : [])
      .filter((other) => hasTestpaths || isMereFolder(other))
      .filter((other) =>
        [undefined, ...outer].includes(projects.around(other.module.dir).find(isConfigured)),
      );
    const hasOwnPatterns = /^\s*python_files\b/m.test(
      outer.find(isConfigured)?.manifest.pytestConfig ?? '',
    );
    if (
      !hasTests &&
      !hasOwnPatterns &&
      !(isConfigured(project) && (members.length > 0 || !module.isWorkspaceRoot))
    )
      continue;

    const suite = new PytestSuite(workspace, project, members);
    // Only pytest can tell which members it covers. Until a change reaches one, all are taken to be.
    if (members.length > 0 && !suite.known && !reached.has(module.dir)) {
      suite.learn = () => Promise.resolve(void reached.add(module.dir));
      suites.push(suite);
      for (const member of members) covered.add(member.module.name);
      continue;
    }
    const { tasks } = members.length > 0 ? await suite.list() : { tasks: [] };
    const tested = new Set(tasks.map((task) => task.module));
    const troubles = tasks.flatMap(({ file, ending }) =>
      file === undefined && ending ? [JSON.stringify(ending)] : [],
    );
    if (troubles.some((text) => text.includes('ImportPathMismatchError'))) {
      // Plain pytest cannot run these together either, so each is meant to run in its own folder.
      suites.push(new PytestSuite(workspace, project, []));
      continue;
    }
    suites.push(suite);
    for (const member of members) {
      const { name } = member.module;
      const isLeftOut = member.hasTests && !tested.has(name);
      // Until the outer project can be listed, it is unknown what it covers; it reports that itself.
      if (troubles.length > 0 || !isLeftOut || isMereFolder(member)) covered.add(name);
      if (troubles.length === 0 && isLeftOut && isMereFolder(member)) {
        suites.push(
          standInSuite(name, {
            status: 'excluded',
            failures: [],
            note: "the outer project's pytest config leaves it out",
          }),
        );
      }
    }
  }
  return suites;
}

function depthOf({ module }: Project): number {
  return module.dir === '.' ? 0 : module.dir.split('/').length;
}
