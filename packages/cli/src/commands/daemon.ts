import type { Output } from '@affected/claude';
import { UserError } from '@affected/core';
import { launch, statusOfDaemon, stopDaemon } from '@affected/daemon';
import { socketOf } from '@affected/daemon/address';
import { BUILD } from '@affected/daemon/protocol';
import { count, toJson } from '@affected/report';
import { rootOf, type Invocation } from '../invocation.ts';

export type DaemonAction = 'start' | 'stop' | 'status';

export interface DaemonOptions {
  idle?: number;
  json?: boolean;
}

export async function daemon(
  action: DaemonAction,
  { idle, json }: DaemonOptions,
  invocation: Invocation,
): Promise<Partial<Output>> {
  const root = rootOf(invocation);
  const isCurrent =
    action === 'start' && idle === undefined && (await statusOfDaemon(root))?.build === BUILD;
  if (action !== 'status' && !isCurrent) await stopDaemon(root);
  if (action === 'start' && !isCurrent && !(await launch(root, idle))) {
    throw new UserError('the daemon cannot listen on its socket; commands work without it');
  }

  const status = await statusOfDaemon(root);
  if (json)
    return {
      stdout: toJson({ running: status !== undefined, root, socket: socketOf(root), ...status }),
    };
  if (!status) return { stdout: 'The daemon is not running.\n' };
  const memory = `${Math.round(status.memoryBytes / 1e6)} MB`;
  const runners = count(status.runnerPids.length, 'warm runner');
  return {
    stdout: `The daemon is ${status.busy ? 'busy' : 'idle'}: process ${status.pid}, ${memory}, ${runners}.\n`,
  };
}
