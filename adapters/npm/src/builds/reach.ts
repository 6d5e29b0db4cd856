import { nameOf, perObject } from '@affected/core';
import type { Manifest } from '../manifest.ts';
import type { Package } from '../packages.ts';
import { isSource } from '../source.ts';
import type { Workspace } from '../workspace.ts';
import type { Build } from './build.ts';
import { buildGraphOf, type BuildGraph } from './graph.ts';
import { buildScriptOf, linesOf } from './script.ts';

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

/** Whether its package's `test` script runs the build too. */
export function isBuiltByTests({ pkg: { module, manifest }, target }: Build): boolean {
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
