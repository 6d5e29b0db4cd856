import { perObject } from './memoize.ts';
import { parentOf } from './paths.ts';

// Each takes a view's `files`, so all adapters share one pass until a file comes or goes.

/** The files that lie directly in each folder. */
export const filesByFolder = perObject(
  (files: ReadonlySet<string>): ReadonlyMap<string, readonly string[]> => {
    const byFolder = new Map<string, string[]>();
    let [prefix, siblings]: [string | undefined, string[]] = [undefined, []];
    for (const file of files) {
      const end = file.lastIndexOf('/') + 1;
      // Siblings mostly follow each other.
      if (end !== prefix?.length || !file.startsWith(prefix)) {
        prefix = file.slice(0, end);
        const folder = prefix.slice(0, -1) || '.';
        siblings = byFolder.get(folder) ?? [];
        byFolder.set(folder, siblings);
      }
      siblings.push(file);
    }
    return byFolder;
  },
);

/** Every folder with a file somewhere below it. */
export const foldersOf = perObject((files: ReadonlySet<string>): ReadonlySet<string> => {
  const folders = new Set(filesByFolder(files).keys());
  for (const folder of folders) folders.add(parentOf(folder));
  return folders;
});
