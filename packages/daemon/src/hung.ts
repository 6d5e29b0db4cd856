// Part of the thin client: it loads no library.
import { readFileSync, rmSync } from 'node:fs';
import { attempt } from '@affected/core/errors';
import { connect, pidFileOf } from './address.ts';

const KILL_AFTER_MS = 3000;

/** Whether the daemon is suspended. One that is merely busy can be silent for long, too. */
export function isFrozen(socketPath: string): boolean {
  return /^T/i.test(processBehind(socketPath)?.state ?? '');
}

/** Makes way for a new daemon. The old one may end its runners first, if it still can. */
export async function evict(socketPath: string): Promise<void> {
  const pid = processBehind(socketPath)?.pid;
  const send = (signal: NodeJS.Signals): void =>
    void attempt(() => pid && process.kill(pid, signal));
  // A connection that asks nothing closes when the process ends.
  const witness = connect(socketPath).on('error', () => {});
  // Should it outlive the signals, it exits on finding its socket gone.
  if (process.platform !== 'win32') rmSync(socketPath, { force: true });
  rmSync(pidFileOf(socketPath), { force: true });
  send('SIGTERM');
  send('SIGCONT');
  const timer = setTimeout(() => {
    send('SIGKILL');
    witness.destroy();
  }, KILL_AFTER_MS);
  await new Promise((resolve) => witness.on('close', resolve).resume());
  clearTimeout(timer);
}

/** The id on file may have passed to another program, so its command line must fit. */
function processBehind(socketPath: string): { pid: number; state: string } | undefined {
  return attempt(() => {
    const [pid, root] = JSON.parse(readFileSync(pidFileOf(socketPath), 'utf8')) as [number, string];
    const line = stateAndCommandOf(pid);
    return line.includes(`daemon.cjs ${root}`) ? { pid, state: line.trimStart() } : undefined;
  });
}

function stateAndCommandOf(pid: number): string {
  // Slim containers have no `ps`.
  if (process.platform === 'linux') {
    const read = (name: string): string => readFileSync(`/proc/${pid}/${name}`, 'utf8');
    return read('stat').replace(/^.*\) /s, '') + read('cmdline').replaceAll('\0', ' ');
  }
  const { execFileSync } = process.getBuiltinModule('node:child_process');
  return execFileSync('ps', ['-ww', '-o', 'stat=,args=', '-p', String(pid)], {
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'ignore'],
  });
}
