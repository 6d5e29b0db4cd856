import { SESSION_START_SECONDS, WAIT_SECONDS } from '../waits.ts';
import { LAUNCHER } from './launcher.ts';

export interface Handler {
  type: 'command';
  command: string;
  args: string[];
  timeout: number;
}

export interface Hook {
  event: string;
  matcher?: string;
  purpose: string;
  handler: Handler;
}

// Claude Code kills a late hook in silence. Our client gives up 10 s after a wait and says so.
const MARGIN_SECONDS = 25;

/** The hooks to install, each running `node` with `args`. */
export function hooksFor(args: string[]): Hook[] {
  const handler = (waitSeconds: number): Handler => ({
    type: 'command',
    command: 'node',
    args,
    timeout: waitSeconds + MARGIN_SECONDS,
  });
  return [
    {
      event: 'SessionStart',
      purpose: 'notes the state of the tree and starts the daemon',
      handler: handler(SESSION_START_SECONDS),
    },
    {
      event: 'PostToolUse',
      matcher: 'Edit|Write|MultiEdit',
      purpose: `formats the edited file and runs the tests it can reach, waiting up to ${WAIT_SECONDS.PostToolUse} s`,
      handler: handler(WAIT_SECONDS.PostToolUse),
    },
    {
      event: 'Stop',
      purpose: `checks every change of the session, waiting up to ${WAIT_SECONDS.Stop} s`,
      handler: handler(WAIT_SECONDS.Stop),
    },
  ];
}

/** Whether `init` wrote this handler, on this machine or another. */
export function isOurs(handler: { args?: unknown }): boolean {
  if (!Array.isArray(handler.args)) return false;
  const [script, command] = handler.args as unknown[];
  return typeof script === 'string' && script.endsWith(`/${LAUNCHER}`) && command === 'hook';
}

/** Whether an installed handler still does the job. Added arguments and a longer timeout stay. */
export function satisfies(installed: Partial<Handler>, wanted: Handler): boolean {
  return (
    wanted.args.every((arg, index) => installed.args?.[index] === arg) &&
    (installed.timeout ?? Infinity) >= wanted.timeout
  );
}
