import {
  isOutside,
  isWithin,
  nameOf,
  perObject,
  splitInput,
  type InputKind,
  type Usage,
} from '@affected/core';
import type { Manifest } from '../manifest.ts';
import type { Package } from '../packages.ts';
import { isInstalled, isSource, SCRIPT } from '../source.ts';
import type { Workspace } from '../workspace.ts';
import type { Build } from './catalog.ts';
import { buildGraphOf, type BuildGraph } from './graph.ts';
import { HIDDEN } from './ignored-code.ts';
import { buildScriptOf, linesOf } from './script.ts';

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

/** The builds whose output could be loaded unseen by a test file, or by a script if `path` is a package's folder. */
export function buildsInReachOf(workspace: Workspace, path: string): Build[] {
  const graph = buildGraphOf(workspace);
  const own = workspace.packages.ownerOf(path);
  if (!own) return [];
  if (path === own.module.dir) return graphNeedsOf(graph).ofScript(own);
  const { others, usesOwn } = graphNeedsOf(graph).ofPackage(own);
  const build = graph.catalog.buildOf(own);
  // As in `join(import.meta.dirname, '..', 'dist')`.
  const words = (): string[] => (workspace.view.read(path) ?? '').split(/['"`/]/);
  return build && (usesOwn || namesOutput(words(), build)) ? [...others, build] : others;
}

/** What all tests of a package share. */
const graphNeedsOf = perObject((graph: BuildGraph) => {
  const { catalog, workspace } = graph;
  const buildsBelow = (own: Package, starts: Package[]): Build[] =>
    graph
      .nearestTo(starts)
      .flatMap((pkg) => [
        ...graph.generatorsOf(pkg),
        ...(pkg === own ? [] : [catalog.entryBuildOf(pkg) ?? []].flat()),
      ]);
  const ofPackage = perObject((own: Package) => ({
    others: buildsBelow(own, [own]),
    usesOwn: usesOwnOutput(graph, own),
  }));
  const ofScript = perObject((own: Package): Build[] => {
    const others = own.module.isWorkspaceRoot
      ? buildsBelow(
          own,
          workspace.packages.all.filter((one) => one.workspace === own.workspace),
        )
      : ofPackage(own).others;
    const build = catalog.buildOf(own);
    if (!build || (build.pkg === own && isBuiltByTests(build))) return others;
    return ofPackage(own).usesOwn || scriptNamesOutput(own.manifest, build)
      ? [...others, build]
      : others;
  });
  return { ofPackage, ofScript };
});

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

/** Whether its package's `test` script runs the build too. */
function isBuiltByTests({ pkg: { module, manifest }, target }: Build): boolean {
  const { lines } = buildScriptOf(manifest.scripts, target, module.isWorkspaceRoot);
  const test = linesOf(manifest.scripts, 'test');
  return lines.length > 0 && lines.every((line) => test.includes(line));
}

/** As in `node --test dist`. */
export function scriptNamesOutput({ scripts }: Manifest, build: Build): boolean {
  return namesOutput(
    linesOf(scripts, 'test')
      .join(' ')
      .split(/[\s'"/]/),
    build,
  );
}

function namesOutput(words: string[], { outputs }: Build): boolean {
  return outputs.some((output) => words.includes(nameOf(output)));
}

function usesOwnOutput({ catalog, workspace }: BuildGraph, own: Package): boolean {
  const build = catalog.buildOf(own);
  const isEntryBuilt = catalog.entryBuildOf(own) !== undefined;
  if (!build) return false;
  if (isEntryBuilt && own.manifest.bin !== undefined) return true;
  const isOutput = (target: string): boolean =>
    catalog.producerOf(target) === build || (isEntryBuilt && target === own.module.dir);
  return catalog
    .layoutOf(own)
    .files.some(
      (file) =>
        isSource(file) && workspace.imports.get(file)?.some(isOutput) && !catalog.producerOf(file),
    );
}
