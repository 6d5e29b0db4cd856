import { BUILD, filesByFolder, isWithin, UserError } from '@affected/core';
import { FORMAT } from '@affected/core/explanation';
import type { Request, Selection } from '@affected/scheduler';
import { branchChanges } from '@affected/workspace';
import { rootOf, type Invocation } from '../invocation.ts';
import { didYouMean } from '../typed.ts';

const KINDS = ['test', FORMAT, 'lint', 'typecheck', BUILD, 'e2e', 'coverage'];

type BranchChanges = Awaited<ReturnType<typeof branchChanges>>;

export interface SelectOptions {
  base?: string;
  all?: boolean;
  cache?: boolean;
  task?: string[];
  shard?: Request['shard'];
  json?: boolean;
}

export interface Choice extends Selection {
  /** The user's own work: the files whose layout is checked, and whose untested code is named. */
  edited: string[];
  /** The commit that the changed files are compared with. */
  since: string;
}

export interface ChoosingRequest extends Request {
  selection(): Promise<Choice>;
}

export async function requestFor(
  paths: string[],
  options: SelectOptions,
  invocation: Invocation,
): Promise<ChoosingRequest> {
  const root = rootOf(invocation);
  const askGit = (): Promise<BranchChanges> | undefined =>
    paths.length > 0 && options.base === undefined && !options.all
      ? undefined
      : branchChanges(root, invocation.caller.env, options.base);
  // Git works on the first answer while the tree is swept.
  const askedMs = Date.now();
  const answers = [askGit()];
  void answers[0]?.catch(() => {});
  const changesNow = (): Promise<BranchChanges> | undefined => {
    const early = answers.pop();
    // Git may have missed an edit that the sweep, which can come much later, has seen.
    return early && !invocation.engine().state.disk.hasWritesSince(askedMs) ? early : askGit();
  };
  const request: ChoosingRequest = {
    ...invocation.caller,
    kinds: options.task,
    shard: options.shard,
    selection: async () => choose(paths, options, await changesNow(), invocation),
  };
  for (const kind of options.task?.filter((one) => !KINDS.includes(one)) ?? []) {
    const { config } = await invocation.engine().project(request);
    const known = [...KINDS, ...Object.keys(config.tasks)];
    if (known.includes(kind)) continue;
    const advice = didYouMean(kind, known) || ` There are ${known.join(', ')}.`;
    throw new UserError(`-t: there are no tasks of the kind "${kind}".${advice}`);
  }
  return request;
}

/** Without `changes`, the paths are all that counts. */
function choose(
  paths: string[],
  options: SelectOptions,
  changes: BranchChanges | undefined,
  invocation: Invocation,
): Choice {
  const { tree, disk } = invocation.engine().state;
  const filesAt = (path: string): string[] => {
    const folders = disk.typeOf(path) === 'folder' ? [...filesByFolder(tree.files)] : [];
    const inside = folders.flatMap(([folder, files]) => (isWithin(path, folder) ? files : []));
    // An ignored folder, or a submodule that is not checked out, is still a change to its module.
    return inside.length > 0 ? inside : [path];
  };
  const files = paths.flatMap(filesAt);
  const notes = paths
    .filter((path) => disk.typeOf(path) === 'absent')
    .map((path) => `${path} does not exist, so it counts as deleted.`);
  const reuse = options.cache === false ? 'none' : 'passes';
  const named: Choice = { files, notes, reuse, edited: files, since: 'HEAD' };
  if (!changes) return named;

  // A submodule's files are another project's work.
  const submodules = (tree.files.has('.gitmodules') ? tree.folders : []).filter(
    (dir) => dir !== '.' && disk.listingOf(dir).names.includes('.git'),
  );
  const own = (candidates: Iterable<string>): string[] =>
    [...candidates].filter((file) => !submodules.some((dir) => isWithin(dir, file)));
  if ('unknown' in changes) {
    if (!options.all) notes.push(`Checking everything: ${changes.unknown}.`);
    return { ...named, all: true, edited: own(tree.files) };
  }
  // Git also lists what people forgot to ignore, such as node_modules.
  const found = changes.files
    .filter((path) => tree.files.has(path) || !changes.untracked.has(path))
    .flatMap(filesAt);
  const edited = [...new Set([...files, ...own(found)])];
  if (options.all)
    return {
      ...named,
      all: true,
      edited: options.task?.includes(FORMAT) ? own(tree.files) : edited,
    };
  return {
    ...named,
    files: [...new Set([...files, ...found])],
    stale: 'any',
    edited,
    since: changes.forkPoint,
  };
}
