import {
  isOutside,
  isWithin,
  nameOf,
  splitInput,
  type InputKind,
  type Usage,
} from '@affected/core';
import type { Package } from '../packages.ts';
import { isInstalled, SCRIPT } from '../source.ts';
import type { Workspace } from '../workspace.ts';
import type { Build } from './build.ts';
import { buildGraphOf } from './graph.ts';
import { HIDDEN } from './ignored-code.ts';
import { isBuiltByTests } from './reach.ts';

const MISSING_FILE =
  /(?:Cannot find module|Failed to (?:resolve import|load url)) ['"]?([./][^'"\s]*)/;

/** The builds whose output a run was seen to use or to look for. `started` is what its children load. */
export function buildsSeenIn(
  workspace: Workspace,
  testFile: string,
  usage: Usage,
  started: string[],
): Build[] {
  const { catalog } = buildGraphOf(workspace);
  // That a folder exists says nothing of how old its content is.
  const isUse = ([kind, path]: [InputKind, string]): boolean =>
    kind === 'file' || kind === 'exists'
      ? workspace.view.digest(`exists:${path}`) !== 'folder'
      : kind !== 'env' && kind !== 'named';
  const looked = usage.inputs
    .map(splitInput)
    .filter(isUse)
    .map(([, path]) => path);
  const written = new Set(usage.outputs);
  return [...usage.code.map(({ file }) => file), ...looked, ...started].flatMap((path) => {
    if (isInstalled(path) || written.has(path)) return [];
    const build = catalog.producerOf(path);
    if (!build) return presumedProducerOf(workspace, testFile, path) ?? [];
    // Tools probe for folders such as `lib` and `build`, which most builds never write.
    const isMere =
      !workspace.view.exists(path) && !build.outputs.some((dir) => isWithin(dir, path));
    return isMere ? [] : [build];
  });
}

/**
 * Code that git ignores is taken for its package's output, though nothing names it. In the test's own
 * package that needs a test script that builds first, since an app's build is slow and seldom the source.
 */
function presumedProducerOf(
  workspace: Workspace,
  testFile: string,
  path: string,
): Build | undefined {
  const { view, packages } = workspace;
  const isIgnored = SCRIPT.test(path) && !view.files.has(path) && view.exists(path);
  if (!isIgnored || isOutside(path) || HIDDEN.test(path)) return undefined;
  const owner = packages.ownerOf(path);
  const build = owner && buildGraphOf(workspace).catalog.buildOf(owner);
  if (!build) return undefined;
  return packages.around(testFile).includes(owner) && !isBuiltByTests(build) ? undefined : build;
}

/** The builds that could mend an error that names a package or its output. */
export function buildsMissedIn(workspace: Workspace, path: string, message: string): Build[] {
  const { view, packages } = workspace;
  const graph = buildGraphOf(workspace);
  const words = [...new Set(message.split(/[\s'"`,]+/))];
  const isNamed = ({ outputs, serves }: Build): boolean =>
    outputs.some((output) => message.includes(`/${output}`)) ||
    serves.some(
      ({ pkg }) => graph.catalog.entryBuildOf(pkg) && words.some((word) => isAbout(word, pkg)),
    );
  const around = packages.around(path);
  // An import of a file that git would not ignore is simply wrong.
  const [, missing] = MISSING_FILE.exec(message) ?? [];
  const lacksIgnoredCode = (name: string): boolean =>
    [...graph.closureOf(around.slice(0, 1))]
      .flatMap((pkg) => graph.ignoredCodeOf(pkg))
      .some((code) => !view.exists(code) && importNameOf(code) === name);
  const scripted =
    missing !== undefined && lacksIgnoredCode(importNameOf(missing))
      ? around.flatMap((pkg) => graph.catalog.buildOf(pkg) ?? []).filter(isBuiltByTests)
      : [];
  const named = [...graph.catalog.all.filter(isNamed), ...scripted];
  if (named.length === 0) return [];
  // One error names one package. The others that were never built would each take another run.
  const unbuilt = [...graph.closureOf(around.slice(0, 1))]
    .filter((pkg) => pkg !== around[0])
    .flatMap((pkg) => graph.catalog.entryBuildOf(pkg) ?? [])
    .filter(({ outputs }) => !outputs.some((output) => view.exists(output)));
  return [...named, ...unbuilt];
}

/** What `./made`, `./made.js` and `/app/made/index.ts` have in common. */
function importNameOf(path: string): string {
  return nameOf(path.replace(SCRIPT, '').replace(/\/(index)?$/, ''));
}

/** Whether a word is a specifier of the package, or a path to it through `node_modules`. */
function isAbout(word: string, { manifest: { name = '' } }: Package): boolean {
  return isWithin(name, word.replace(/.*node_modules\//, ''));
}
