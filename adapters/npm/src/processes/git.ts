// Git that works in a folder which the test made reads nothing of the project. Its own trace is the evidence.
import fs from 'node:fs';
import { join, resolve } from 'node:path';
import type { Access } from '@affected/process/recorder/access';
import type { Launch } from '@affected/process/recorder/launches';
import { realPathOf, type OwnFiles } from '@affected/process/recorder/own-files';

/** They reach no other repository. */
const LOCAL = new Set(
  `add branch cat-file check-ignore checkout cherry-pick clean commit config describe diff diff-index diff-tree
  for-each-ref init log ls-files ls-tree maintenance merge merge-base mv notes reset restore rev-list rev-parse
  revert rm show show-ref stash status switch symbolic-ref tag update-index update-ref`.split(
    /\s+/,
  ),
);
/** They use no more of a repository than its config. */
const CONTENT_FREE = new Set(['interpret-trailers', 'version']);
const LEAVES_REPOSITORY = /^--(global|system|git-dir|work-tree|bare)\b/;
/** They move parts of a repository elsewhere, or ask for a trace already. */
const REDIRECTS = /^GIT_(\w*DIR(ECTORY|ECTORIES)?|\w+_FILE|CONFIG|WORK_TREE|TRACE2\w*)$/;

const { existsSync, statSync } = fs;

/** One line of git's Trace2 events. */
export interface GitEvent {
  event: string;
  sid: string;
  name?: string;
  worktree?: string;
  argv?: string[];
  value?: string;
}

export function tracingTo(path: string): Record<string, string> {
  return {
    GIT_TRACE2_EVENT: path,
    GIT_TRACE2_EVENT_BRIEF: '1',
    // The settings that name a path.
    GIT_TRACE2_CONFIG_PARAMS: '*file,*path,*dir,*template',
  };
}

/** Whether neither its arguments nor its variables lead out of the test's own folders. */
export function namesOnlyOwn(
  args: readonly string[],
  { cwd, env }: Launch,
  own: OwnFiles,
): boolean {
  const dir = args.reduce(
    (at, word, index) => (args[index - 1] === '-C' ? resolve(at, word) : at),
    cwd,
  );
  const isForeign = (word: string): boolean => {
    const path = realPathOf(resolve(dir, word));
    return word !== '' && !own.has(path) && (word.includes('/') || existsSync(path));
  };
  return (
    !Object.keys(env).some((name) => REDIRECTS.test(name)) &&
    !args.some((word) => LEAVES_REPOSITORY.test(word)) &&
    !args.some((word) => isForeign(word.replace(/^(--[^=]*=?|-.)/, '')))
  );
}

/** What git used outside the test's own folders, or nothing if the trace does not settle that. */
export function usedByGit(
  events: readonly GitEvent[],
  { env, cwd }: Launch,
  own: OwnFiles,
): Access[] | undefined {
  const all = (event: string): GitEvent[] => events.filter((one) => one.event === event);
  const isAtHome = ({ sid }: GitEvent): boolean => {
    const name = all('cmd_name').find((one) => one.sid === sid)?.name ?? '';
    const trees = all('def_repo').flatMap((one) => (one.sid === sid && one.worktree) || []);
    return (
      all('atexit').some((one) => one.sid === sid) &&
      (CONTENT_FREE.has(name) ||
        (LOCAL.has(name) && (trees.length > 0 ? trees : [cwd]).every((tree) => own.has(tree))))
    );
  };
  // Anything but git itself is a hook, a filter, an editor or an alias.
  const runsOthers = [...all('child_start'), ...all('exec')].some(
    ({ argv }) => argv?.[0] !== 'git',
  );
  if (all('start').length === 0 || runsOthers || !all('start').every(isAtHome)) return undefined;

  const home = env.HOME ?? '/';
  const settings = join(env.XDG_CONFIG_HOME || join(home, '.config'), 'git');
  const named = [
    ...all('def_param').map(({ value }) => value),
    env.GIT_CONFIG_GLOBAL,
    env.GIT_CONFIG_SYSTEM,
  ]
    .filter((value): value is string => /^[/~]|\.\.\//.test(value ?? ''))
    .map((value) => realPathOf(resolve(cwd, value.replace(/^~/, home))));
  const paths = [
    '/etc/gitconfig',
    join(home, '.gitconfig'),
    ...['config', 'ignore', 'attributes'].map((name) => join(settings, name)),
    ...all('def_repo').map(({ worktree = '' }) => join(worktree, '.git/config')),
    ...named,
  ].filter((path) => !own.has(path));
  const isFolder = (path: string): boolean => existsSync(path) && statSync(path).isDirectory();
  return paths.map((path) => ({ kind: isFolder(path) ? 'glob' : 'file', path }));
}
