import { RECORD_FILE } from './opt-in.ts';

/** Where the launcher lives, below a project's `.claude` or the user's. */
export const LAUNCHER = 'hooks/affected.cjs';
export const SHARED_LAUNCHER = '${CLAUDE_PROJECT_DIR}/.claude/' + LAUNCHER;
export const LAUNCHER_MARK = 'Written by `affected init`';

const NOT_INSTALLED =
  'The Claude Code hooks here run `affected`, which is not installed, so edits are not tested. ' +
  "Install the project's dependencies if they include it. Otherwise run " +
  '`npm install -g --install-links git+<URL of its repository>` (it is not on the npm registry), ' +
  'then `affected init`. This notice is shown once.';

/**
 * The script that the hooks run. It loads the tool into its own process, since a second Node
 * would double the cost of a hook. A shared one is committed, so it holds no machine's paths.
 */
export function launcherSource(isShared: boolean): string {
  return String.raw`// ${LAUNCHER_MARK}, which also updates and removes it.
// Finds the affected test runner on this machine and hands it the Claude Code hook.
/* eslint-disable */
// prettier-ignore
{
  const fs = require('node:fs');
  const path = require('node:path');

  const isShared = ${String(isShared)};
  const isUserHook = process.argv.includes('--opted-in');
  const project = process.env.CLAUDE_PROJECT_DIR || process.cwd();
  const configDir = () =>
    process.env.CLAUDE_CONFIG_DIR || path.join(require('node:os').homedir(), '.claude');
  const attempt = (action) => { try { return action(); } catch {} };
  const read = (...parts) => attempt(() => fs.readFileSync(path.join(...parts), 'utf8')) ?? '';
  const installedIn = (dir) => path.join(dir, 'node_modules/affected-runner/dist/affected.cjs');

  // Hooks in several settings files all run, so only one answers: project, then local, then user.
  // Claude Code skips a file that is not plain JSON, so the hooks in one do not count.
  const mentions = (file, script) => {
    const text = read(project, '.claude', file);
    return text.includes(script) && attempt(() => JSON.parse(text.trim()));
  };
  const isOutranked = () =>
    (mentions('settings.json', '${SHARED_LAUNCHER}') &&
      fs.existsSync(path.join(project, '.claude/${LAUNCHER}'))) ||
    (isUserHook && mentions('settings.local.json', '${LAUNCHER}'));

  const mainCheckout = () => {
    const gitDir = /^gitdir: (.+)[\\/]worktrees[\\/]/.exec(read(project, '.git'))?.[1];
    return gitDir ? path.resolve(project, gitDir, '..') : project;
  };

  const candidates = function* () {
    // User hooks fire in every repository, trusted or not, so they load no code from one.
    if (!isUserHook) {
      for (let dir = project, last; dir !== last; last = dir, dir = path.dirname(dir)) {
        yield installedIn(dir);
      }
      yield installedIn(mainCheckout());
    }
    for (const dir of (process.env.PATH ?? '').split(path.delimiter).filter(path.isAbsolute)) {
      yield process.platform === 'win32' ? installedIn(dir) : path.join(dir, 'affected');
    }
    yield attempt(() => JSON.parse(read(configDir(), '${RECORD_FILE}')).bin);
  };

  const findBin = () => {
    for (const candidate of candidates()) {
      const file = fs.existsSync(candidate ?? '') && fs.realpathSync(candidate);
      // Other programs are called "affected" too.
      if (file && path.basename(file) === 'affected.cjs') return file;
    }
  };

  const tellOnce = () => {
    const told = path.join(configDir(), 'affected-told.txt');
    const subject = isUserHook ? 'user settings' : mainCheckout();
    if (read(told).split('\n').includes(subject)) return;
    fs.mkdirSync(configDir(), { recursive: true });
    fs.appendFileSync(told, subject + '\n');
    console.log(JSON.stringify({ systemMessage: ${JSON.stringify(NOT_INSTALLED)} }));
  };

  const answers = isShared || !isOutranked();
  const bin = answers && findBin();
  if (bin) {
    process.argv[1] = bin;
    require(bin);
  } else {
    if (answers) attempt(tellOnce);
    // Leaving the payload unread would break Claude Code's pipe.
    attempt(() => fs.readFileSync(0));
  }
}
`;
}
