import type { HookEvent } from '@affected/claude/protocol';
import type { Caller } from '@affected/scheduler';

/** A request as it travels to the daemon, or is handled in process. */
export type Work = Caller &
  ({ type: 'hook'; event: HookEvent } | { type: 'command'; args: string[]; cwd: string });

export function thisCaller(): Caller {
  return {
    env: { ...process.env } as Caller['env'],
    node: { path: process.execPath, version: process.version },
  };
}
