import { join } from 'node:path';
import { onExit } from '../../support/on-exit.ts';
import { expectExit, runTimed, type Command } from '../../support/timed-command.ts';
import { runNow } from '../run-now.ts';

/** The workspace's own Nx, with its daemon, and kept off the network. */
export function nx(root: string, args: string[]): Command {
  const env = {
    NX_DAEMON: 'true',
    NX_NO_CLOUD: 'true',
    // Or its daemon fetches the latest Nx in the background.
    NX_USE_LOCAL: 'true',
    // Or these outlive the run, in the home folder.
    NX_CACHE_DIRECTORY: join(root, '.nx', 'cache'),
    NX_WORKSPACE_DATA_DIRECTORY: join(root, '.nx', 'workspace-data'),
  };
  return { file: join(root, 'node_modules', '.bin', 'nx'), args, cwd: root, env };
}

export function stopNxDaemonOnExit(root: string): void {
  onExit(() => runNow(nx(root, ['daemon', '--stop'])));
}

export async function startNxDaemon(root: string): Promise<void> {
  stopNxDaemonOnExit(root);
  expectExit(await runTimed(nx(root, ['daemon', '--start'])), 0, 'nx daemon --start');
}

export function nxAffectedProjects(root: string, file: string): Command {
  return nx(root, ['show', 'projects', '--affected', `--files=${file}`, '--json']);
}
