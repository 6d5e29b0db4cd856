import { isWithin, type Suite } from '@affected/core';
import type { Project } from './projects.ts';
import { PytestSuite } from './suite.ts';
import type { Workspace } from './workspace.ts';

/**
 * Each project runs its own tests, in its own folder and process, since two may hold modules of one
 * name. The exception is a project with no pytest config that an outer one names in `testpaths`.
 */
export async function suitesOf(workspace: Workspace): Promise<Suite[]> {
  const { projects } = workspace;
  const isConfigured = ({ manifest }: Project): boolean => manifest.pytestConfig !== undefined;
  const covered = new Set<string>();
  const suites: Suite[] = [];

  for (const project of projects.all.toSorted(
    (a, b) => Number(isConfigured(b)) - Number(isConfigured(a)),
  )) {
    const { module, manifest, hasTests } = project;
    const nested = projects.all.filter(
      (other) => other !== project && isWithin(module.dir, other.module.dir),
    );
    const members = /^\s*testpaths\b/m.test(manifest.pytestConfig ?? '')
      ? nested.filter((other) => projects.around(other.module.dir).find(isConfigured) === project)
      : [];
    const isTested =
      hasTests || (isConfigured(project) && (members.length > 0 || !module.isWorkspaceRoot));
    if (!isTested || covered.has(module.name)) continue;

    const suite = new PytestSuite(
      workspace,
      project,
      members,
      nested.filter((other) => !members.includes(other)),
    );
    suites.push(suite);
    if (members.some((member) => member.hasTests)) {
      const { tasks } = await suite.list();
      // Until the outer project can be listed, it is unknown what it covers; it reports that itself.
      for (const name of tasks.some(({ ending }) => ending)
        ? suite.modules
        : tasks.map((task) => task.module))
        covered.add(name);
    }
  }
  return suites;
}
