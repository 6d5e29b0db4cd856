import { nameOf, parentOf, type WorkspaceView } from '@affected/core';
import { discover, scriptTexts } from './discovery.ts';
import { isAmong } from './folders.ts';
import { projectPathOf, type Model } from './protocol.ts';

const CONFIGURES_OTHERS =
  /\b(allprojects|subprojects|evaluationDependsOn|rootProject\.(ext|tasks))|\bgradle\.(after|before|projects|task)|\bproject\([^)]*\)\s*(\{|\.(afterEvaluate|tasks|ext|dependencies|configurations))/;

/**
 * The build logic that can concern any project, with the files that it read: all but what a project
 * without children says of itself.
 */
export function sharedScriptsOf({ projects, reads }: Model, view: WorkspaceView): string[] {
  const { dirs, logic } = discover(view);
  const rootDirs = new Set(projects.map(({ rootDir }) => rootDir));
  const apart = new Set([
    ...dirs.filter((dir) => !rootDirs.has(dir) && isAmong(rootDirs, dir)),
    ...projects.filter(({ isLogic }) => isLogic).map(({ dir }) => dir),
  ]);
  const parents = new Set(projects.map(({ path }) => projectPathOf(path)));
  const leaves = new Set(projects.filter(({ path }) => !parents.has(path)).map(({ dir }) => dir));
  const scripts = new Set(projects.map(({ script }) => script));
  const isPrivate = (file: string): boolean =>
    leaves.has(parentOf(file)) &&
    (scripts.has(file) || /^(gradle\.|settings\.)/.test(nameOf(file))) &&
    !CONFIGURES_OTHERS.test(scriptTexts(view).get(file) ?? '');
  const own = logic.filter(
    (file) => isAmong(rootDirs, file) && !isAmong(apart, file) && !isPrivate(file),
  );
  return [...new Set([...own, ...reads.files])];
}
