import {
  BUILD,
  childOf,
  foldersOf,
  isOutside,
  splitInput,
  taskKey,
  unverified,
  type Failure,
  type Input,
  type Module,
  type WorkspaceView,
} from '@affected/core';
import type { Outcome } from './outcome.ts';
import { at, dataIn } from './project/data.ts';
import type { Owners } from './project/owners.ts';

/** Installed packages, and what frameworks generate for their own use. */
const NO_OUTPUT = /(^|\/)(node_modules|\.[^/]+)(\/|$)/;
const ENTRY_POINTS = ['main', 'module', 'types', 'typings', 'typesVersions', 'exports'];

/**
 * Asks for the build of each other package whose output a check read, or missed and failed.
 * While that output is missing, a failure that `isCausedBy` its absence says nothing of the code.
 */
export function withNeededBuilds(
  { ending, usage }: Outcome,
  own: string,
  view: WorkspaceView,
  owners: Owners,
  isCausedBy: (failure: Failure, unbuilt: Module) => boolean,
): Outcome {
  const isCause = (owner: Module): boolean =>
    ending.failures.some((failure) => isCausedBy(failure, owner));
  const outputs = new Map<string, Module>();
  for (const [kind, path] of usage.inputs.map(splitInput)) {
    if (kind === 'env' || view.files.has(path) || isOutside(path) || NO_OUTPUT.test(path)) continue;
    const owner = owners.of(path, 'npm');
    if (owner.name === own || owner.ecosystem !== 'npm' || owner.dir === path) continue;
    const [name = ''] = path.slice(childOf(owner.dir, '').length).split('/');
    const top = childOf(owner.dir, name);
    if (outputs.has(top) || foldersOf(view.files).has(top)) continue;
    const isMissed =
      outputFoldersOf(owner, view).includes(top) && !view.exists(path) && isCause(owner);
    if (isMissed || (kind === 'file' && view.exists(path))) outputs.set(top, owner);
  }
  const needs = [...outputs.values()].map(({ name }) => taskKey({ kind: BUILD, module: name }));
  const missing = [...outputs].find(([top, owner]) => !view.exists(top) && isCause(owner));
  // A tool that reads unseen may have read the output of any dependency.
  const unseen = (usage.blind ? owners.upstreamOf(own) : [])
    .flatMap((owner) => outputFoldersOf(owner, view))
    .map((folder): Input => `glob:${folder}`);
  return {
    ending: missing
      ? unverified(`${missing[1].name} is not built: ${missing[0]} is missing`, ending.output)
      : ending,
    usage: { ...usage, inputs: [...usage.inputs, ...unseen], needs },
  };
}

/** The folders outside the tree that a package's entry points lead into. */
function outputFoldersOf({ dir }: Module, view: WorkspaceView): string[] {
  const manifest = dataIn(view, childOf(dir, 'package.json'));
  const entries = JSON.stringify(ENTRY_POINTS.map((field) => at(manifest, field)));
  const names = [...entries.matchAll(/"(?:\.\/)?(\w[^"/*]*)\/[^"]*"(?!:)/g)];
  return [...new Set(names.map(([, name = '']) => childOf(dir, name)))].filter(
    (folder) => !foldersOf(view.files).has(folder) && !NO_OUTPUT.test(folder),
  );
}
