import {
  childOf,
  isOutside,
  isWithin,
  lineageOf,
  parentOf,
  splitInput,
  unverified,
  USES_SERVICE,
  type Ending,
  type Failure,
  type Usage,
} from '@affected/core';
import { keysOf, type Build } from './builds/build.ts';
import { buildGraphOf } from './builds/graph.ts';
import { buildsMissedIn, buildsSeenIn } from './builds/needs.ts';
import { buildsInReachOf } from './builds/reach.ts';
import { declares } from './manifest.ts';
import type { Package } from './packages.ts';
import { isInstalled, packageNameOf, SCRIPT } from './source.ts';
import type { Workspace } from './workspace.ts';

const NOT_FOUND =
  /(?:Cannot find (?:package|module|dependency)|Failed to resolve (?:entry for package|import)|Could not resolve|Failed to load url) ['"]?([^'"\s]+)/i;

/**
 * A test file's result, in the light of what is built and installed. `spawned` are the files that it
 * started. For a script that runs whole, `testFile` is the package's folder.
 */
export function assess(
  workspace: Workspace,
  testFile: string,
  ending: Ending,
  usage: Usage,
  spawned: string[],
): [Ending, Usage] {
  const started = buildGraphOf(workspace)
    .importedFrom(spawned)
    .filter((path) => !isInstalled(path));
  const missed = ending.failures
    .filter(isImportFailure)
    .flatMap(({ message }) => buildsMissedIn(workspace, testFile, message));
  const needs: Build[] = [
    ...buildsSeenIn(workspace, testFile, usage, started),
    // A service alone loads nothing on the test's behalf.
    ...([undefined, USES_SERVICE].includes(usage.blind)
      ? []
      : buildsInReachOf(workspace, testFile)),
    ...missed,
  ];
  const doubt = doubtAbout(workspace, testFile, ending, usage, started);
  // Resolvers look in native code, so no record shows all that could mend a failed import.
  const blind =
    usage.blind ?? (ending.failures.some(isImportFailure) ? 'failed to import' : undefined);
  return [
    doubt ? unverified(doubt, ending.output) : ending,
    { ...usage, blind, needs: keysOf(needs) },
  ];
}

/** Why a run says nothing about the source on disk, whether it passed or failed. */
function doubtAbout(
  workspace: Workspace,
  testFile: string,
  ending: Ending,
  usage: Usage,
  started: string[],
): string | undefined {
  const { packages } = workspace;
  const inputs = new Set(usage.inputs);
  // A tool that walks the whole tree comes across output that no entry point leads to.
  const isCrawled = (path: string): boolean => {
    if (!inputs.has(`dir:${parentOf(path)}`) || isOutside(path)) return false;
    const owner = packages.ownerOf(path);
    return (
      owner !== undefined &&
      buildGraphOf(workspace).catalog.layoutOf(owner).ignoredEntryDirs.length === 0
    );
  };
  const read = usage.inputs
    .map(splitInput)
    .flatMap(([kind, path]) => (kind === 'file' && !isCrawled(path) ? [path] : []));
  const loaded = [...usage.code.map(({ file }) => file), ...read].filter(
    (path) => SCRIPT.test(path) && !isInstalled(path),
  );

  // Vite also tries the URL of a deleted file as an absolute path.
  for (const path of loaded.filter((file) => isOutside(file) && workspace.view.exists(file))) {
    const twin = packages.all.find(({ module }) => path.includes(`/${module.dir}/`));
    if (twin)
      return `${twin.module.name} resolves to another checkout; install the dependencies in this one`;
  }
  // A test that starts children may have built its own package before it looked at the result.
  const own = packages.ownerOf(testFile);
  const used = loaded.filter((path) => usage.blind === undefined || packages.ownerOf(path) !== own);
  for (const path of [...used, ...started]) {
    const owner = isOutside(path) ? undefined : packages.ownerOf(path);
    if (owner && !usage.outputs.includes(path) && isUnbuildable(workspace, owner, path))
      return cannotBuild(owner);
  }
  return ending.failures
    .map(({ message }) => missingFrom(workspace, testFile, message))
    .find(Boolean);
}

function isImportFailure({ name, message }: Failure): boolean {
  return name === 'cannot be loaded' || NOT_FOUND.test(message);
}

/** Tells a package that is not installed or not built from an import that is simply wrong. */
export function missingFrom(
  workspace: Workspace,
  importer: string,
  message: string,
): string | undefined {
  const { view, packages } = workspace;
  const { catalog } = buildGraphOf(workspace);
  const specifier = NOT_FOUND.exec(message)?.[1];
  if (specifier === undefined) return undefined;
  const name = packageNameOf(specifier.replace(/.*node_modules\//, ''));
  const [member] = packages.named(name);
  const layout = member && !catalog.buildOf(member) ? catalog.layoutOf(member) : undefined;
  if (layout?.ignoredEntryDirs.some((dir) => !view.exists(dir))) return cannotBuild(layout.pkg);

  const users = [
    importer,
    ...packages.all.map(({ module }) => module.dir).filter((dir) => message.includes(`${dir}/`)),
  ];
  const isMissing = users.some(
    (path) =>
      packages.around(path).some(({ manifest }) => declares(manifest, name)) &&
      !lineageOf(path).some((dir) => view.exists(childOf(dir, `node_modules/${name}`))),
  );
  return isMissing ? `${name} is not installed; install the dependencies` : undefined;
}

function cannotBuild({ module }: Package): string {
  return `loads the build output of ${module.name}, which may be stale; give that package a "build" script`;
}

function isUnbuildable(workspace: Workspace, owner: Package, path: string): boolean {
  const { catalog } = buildGraphOf(workspace);
  const { usual } = catalog.layoutOf(owner);
  return usual.some((dir) => isWithin(dir, path)) && !catalog.producerOf(path);
}
