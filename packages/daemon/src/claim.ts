import { once } from 'node:events';
import { chmodSync, linkSync, mkdirSync, renameSync, rmdirSync, rmSync, statSync } from 'node:fs';
import { connect, type Server } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { attempt } from '@affected/core';

export interface Claim {
  isHeld(): boolean;
  release(): void;
}

/**
 * Makes the server the one behind the socket's path, or resolves to nothing if a live one is there.
 * It listens under a name of its own first, so the path never names a socket that is not ready.
 */
export async function claim(server: Server, path: string): Promise<Claim | undefined> {
  if (process.platform === 'win32') {
    await once(server.listen(path), 'listening');
    return { isHeld: () => server.listening, release: () => server.close() };
  }
  const own = `${path}.${process.pid}`;
  await once(server.listen(own), 'listening');
  try {
    chmodSync(own, 0o600);
    const { ino } = statSync(own);
    if (!(await publish(own, path))) return undefined;
    const isHeld = (): boolean => statSync(path, { throwIfNoEntry: false })?.ino === ino;
    return { isHeld, release: () => void (isHeld() && rmSync(path)) };
  } finally {
    rmSync(own, { force: true });
  }
}

async function publish(own: string, path: string): Promise<boolean> {
  for (let tries = 0; tries < 100; tries += 1) {
    if (succeeds(() => linkSync(own, path))) return true;
    const found = identityOf(path);
    if (await isListening(path)) return false;
    // Of all that found this dead socket, only the one that makes the lock may replace it.
    const lock = `${path}.${found}.lock`;
    if (succeeds(() => mkdirSync(lock))) {
      try {
        if (identityOf(path) !== found) continue;
        renameSync(own, path);
        return true;
      } finally {
        rmdirSync(lock);
      }
    }
    await sleep(10);
  }
  // The lock's maker has died.
  renameSync(own, path);
  return true;
}

function identityOf(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  return `${stats?.ino}-${stats?.mtimeMs}`;
}

async function isListening(path: string): Promise<boolean> {
  const socket = connect(path);
  const connected = await once(socket, 'connect').then(
    () => true,
    () => false,
  );
  socket.destroy();
  return connected;
}

function succeeds(action: () => void): boolean {
  return attempt(() => (action(), true)) ?? false;
}
