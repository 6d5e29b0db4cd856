// The entry point. It forwards to the daemon and loads no library, since hooks run on every edit.
import type { Output } from '@affected/claude/protocol';
import { delegate } from '@affected/daemon/client';
import { isCi } from '@affected/workspace/is-ci';
import { findRoot } from '@affected/workspace/root';
import { hookOptionsIn, runHook } from './hook-client.ts';
import { loadMain } from './load-main.ts';
import { print, write } from './screen.ts';
import { thisCommand } from './work.ts';

const IN_PROCESS = [
  'hook',
  'init',
  'doctor',
  'pause',
  'resume',
  'daemon',
  'watch',
  'help',
  '--help',
  '-h',
  '--version',
  '-V',
  '--no-daemon',
];

async function run(args: string[]): Promise<Output> {
  // npm only warns of `engines`, and a hook's PATH may lead to another Node.js.
  if (parseInt(process.versions.node) < 26)
    throw new Error(`it needs Node.js 26 or later, and ${process.execPath} is ${process.version}`);
  const hookOptions = hookOptionsIn(args);
  if (hookOptions) return runHook(hookOptions);

  // A path such as /dev/fd/3 means something else in the daemon.
  const isLocal = (arg: string): boolean =>
    IN_PROCESS.includes(arg) || /(^|=)\/(dev|proc)\//.test(arg);
  const root = args.some(isLocal) ? undefined : findRoot(process.cwd());
  // CI starts no daemon, since nothing would come back to it. Nor is one worth starting for the log.
  const mayStart = !isCi(process.env) && args[0] !== 'log';
  const delegated =
    root === undefined
      ? undefined
      : await delegate<Output>(root, thisCommand(args), mayStart, print);
  return delegated?.result ?? loadMain().runCommand(args);
}

function finish({ exitCode, stdout, stderr }: Output): void {
  write(1, stdout);
  write(2, stderr);
  process.exit(exitCode);
}

run(process.argv.slice(2)).then(finish, (error: Error) =>
  finish({ exitCode: 3, stdout: '', stderr: `affected: ${error.message}\n` }),
);
