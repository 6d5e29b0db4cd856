import {
  groupBy,
  lineageOf,
  nameOf,
  parentOf,
  perObject,
  type WorkspaceView,
} from '@affected/core';

/** The name of every file that can turn a tool on. */
const CONFIG_NAME =
  /(?:^|\/)(package\.json|tsconfig\.json|\.?biome\.jsonc?|\.eslintrc(\.\w+)?|eslint\.config\.\w+|pyproject\.toml|\.?ruff\.toml|\.?mypy\.ini|setup\.cfg)$/;
/** A config in one of these is material for a test or a reader. */
const SAMPLES = /(^|\/)_*(fixtures?|testdata|examples?|templates?)_*(\/|$)|(^|\/)_*tests?_*\//;

const configsByName = perObject((files: ReadonlySet<string>) => {
  const byName = new Map<string, string[]>();
  for (const file of files)
    if (CONFIG_NAME.test(file)) byName.getOrInsert(nameOf(file), []).push(file);
  return byName;
});

/** The config files with one of these names, in the names' order. All tools share one pass over the tree. */
export function configsNamed({ files }: WorkspaceView, names: readonly string[]): string[] {
  return names.flatMap((name) => configsByName(files).get(name) ?? []);
}

export function isSample(dir: string): boolean {
  return SAMPLES.test(dir);
}

/** The folders of the configs that set a tool up for real. */
export function homesOf(configFiles: readonly string[]): string[] {
  return [...new Set(configFiles.map(parentOf))].filter((dir) => !isSample(dir));
}

/** The folders that have one of these somewhere below them, other than themselves. */
export function foldersAbove(dirs: readonly string[]): Set<string> {
  return new Set(dirs.flatMap((dir) => lineageOf(dir).slice(1)));
}

/** Tells whether a folder is one of these, or lies above or below one. */
export function relatedTo(dirs: readonly string[]): (dir: string) => boolean {
  const [own, higher] = [new Set(dirs), foldersAbove(dirs)];
  return (dir) => higher.has(dir) || lineageOf(dir).some((folder) => own.has(folder));
}

const byFolder = perObject(
  (paths: readonly string[]) =>
    new Map(groupBy(paths, parentOf).map((group) => [parentOf(group[0]), group])),
);

/** Those of the paths that lie in the folder or above it, the nearest first. */
export function above(folder: string, paths: readonly string[]): string[] {
  return lineageOf(folder).flatMap((dir) => byFolder(paths).get(dir) ?? []);
}
