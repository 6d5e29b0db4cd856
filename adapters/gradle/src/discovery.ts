import { childOf, digestOf, nameOf, parentOf, perObject, type WorkspaceView } from '@affected/core';

const SETTINGS = /(^|\/)settings\.gradle(\.kts)?$/;
const BUILD_SCRIPT = /(^|\/)build\.gradle(\.kts)?$/;
const LOGIC =
  /\.gradle(\.kts|\.dcl)?$|\.versions\.toml$|(^|\/)(gradle\.(properties|lockfile)$|gradlew(\.bat)?$|gradle\/[^/]+$|gradle\/wrapper\/)/;
const PLUGIN = /(^|\/)(buildSrc|build-logic)\/.*\.(kt|groovy|java)$/;
/** Spares most of the tree's files the slower patterns. */
const OF_INTEREST = /gradle|\.versions\.toml|build(Src|-logic)\//;
/** Builds in such folders are what tests work on. */
const MATERIAL =
  /(^|\/)(_*fixtures?_*|test-?data|templates?|src\/\w*(main|test)\w*|buildSrc)(\/|$)/i;

/** What the names of the tree's files say about its Gradle builds. */
export interface Discovery {
  /** Where `gradle` could be run. A build that includes others comes before them. */
  dirs: string[];
  /** Scripts, properties, catalogs and wrappers. */
  logic: string[];
  /** Scripts, catalogs, and the sources of convention plugins in the usual places. */
  scripts: string[];
}

const discoveryOf = perObject((files: ReadonlySet<string>, view: WorkspaceView): Discovery => {
  const candidates = [...files].filter((file) => OF_INTEREST.test(file));
  const logic = candidates.filter(
    (file) => LOGIC.test(file) && !/(^|\/)src\/\w+\/resources\//.test(file),
  );
  // A script with no settings may be a part that another repository's build includes.
  const standsAlone = (file: string): boolean =>
    BUILD_SCRIPT.test(file) &&
    (file === nameOf(file) || files.has(childOf(parentOf(file), 'gradlew')));
  const dirs = logic
    .filter((file) => (SETTINGS.test(file) || standsAlone(file)) && !MATERIAL.test(parentOf(file)))
    .map((file) => ({
      dir: parentOf(file),
      rank: file.split('/').length - (view.read(file)?.includes('includeBuild') ? 100 : 0),
    }))
    .sort((a, b) => a.rank - b.rank)
    .map(({ dir }) => dir);
  const scripts = [
    ...logic.filter((file) => /\.(gradle|kts|toml)$/.test(file)),
    ...candidates.filter((file) => PLUGIN.test(file)),
  ];
  return { dirs: [...new Set(dirs)], logic, scripts };
});

export function discover(view: WorkspaceView): Discovery {
  return discoveryOf(view.files, view);
}

/** Changes with any file of the build logic. */
export const logicDigest = perObject((view: WorkspaceView): string => {
  const { logic, scripts } = discover(view);
  return digestOf([...logic, ...scripts].map((file) => [file, view.digest(`file:${file}`)]));
});

const textsRead = new WeakMap<Discovery, { digest: string; texts: Map<string, string> }>();

/** The text of each script. They are read again only when one has changed. */
export function scriptTexts(view: WorkspaceView): ReadonlyMap<string, string> {
  const [discovery, digest] = [discover(view), logicDigest(view)];
  if (textsRead.get(discovery)?.digest !== digest) textsRead.delete(discovery);
  return textsRead.getOrInsertComputed(discovery, () => ({
    digest,
    texts: new Map(discovery.scripts.map((file) => [file, view.read(file) ?? ''])),
  })).texts;
}

const joined = perObject((texts: ReadonlyMap<string, string>) => [...texts.values()].join('\n'));

export function textOfScripts(view: WorkspaceView): string {
  return joined(scriptTexts(view));
}
