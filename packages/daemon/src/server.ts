import { rmSync, statSync, writeFileSync } from 'node:fs';
import { createServer, type Socket } from 'node:net';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { attempt } from '@affected/core';
import { pidFileOf, socketOf } from './address.ts';
import { claim } from './claim.ts';
import { clearLeftovers } from './leftovers.ts';
import {
  BUILD,
  type Print,
  type Progress,
  type Question,
  type Status,
  type WorkAnswer,
} from './protocol.ts';

const IDLE_SECONDS = 30 * 60;
const LOOK_AROUND_MS = 1000;
const HEARTBEAT_MS = 1000;
/** After this, exiting ends the runners by force. */
const CLOSE_LIMIT_MS = 15_000;

export interface Service {
  /** `hangUp` fires if the client goes before the answer. */
  work(work: unknown, hangUp: AbortSignal, print: Print): Promise<unknown>;
  busy: boolean;
  runnerPids(): number[];
  close(): Promise<void>;
}

/** Serves one root until it is told to stop, idle for long, replaced, or the root is gone. */
export async function serveRoot(
  root: string,
  service: Service,
  idleSeconds = IDLE_SECONDS,
): Promise<void> {
  const path = socketOf(root);
  if (!path) throw new Error('There is no private folder for the socket');
  const rootId = (): number | undefined => attempt(() => statSync(root).ino);
  const startedIn = rootId();
  let activeAt = performance.now();
  let clients = 0;

  const server = createServer((socket) => {
    clients += 1;
    const heartbeat = setInterval(() => socket.writable && socket.write('\n'), HEARTBEAT_MS);
    socket
      .on('error', () => {})
      .on('close', () => {
        clients -= 1;
        clearInterval(heartbeat);
      });
    createInterface({ input: socket })
      .on('error', () => {})
      .once('line', (line) => void answer(socket, line).catch(() => socket.destroy()));
  });
  const held = await claim(server, path);
  if (!held) process.exit(0);

  const pidFile = pidFileOf(path);
  // A full disk may refuse it. Only the ending of a hung daemon needs it.
  attempt(() => writeFileSync(pidFile, JSON.stringify([process.pid, root])));
  const release = (): void => {
    if (held.isHeld()) rmSync(pidFile, { force: true });
    held.release();
  };

  let isStopping = false;
  const stop = async (): Promise<void> => {
    if (isStopping) return;
    isStopping = true;
    release();
    await Promise.race([service.close().catch(() => {}), sleep(CLOSE_LIMIT_MS)]);
    process.exit(0);
  };

  async function answer(socket: Socket, line: string): Promise<void> {
    const question = JSON.parse(line) as Question;
    const lineOf = (value: Status | Progress | WorkAnswer | true): string =>
      `${JSON.stringify(value)}\n`;
    if (question.type === 'status') {
      const [runnerPids, memoryBytes] = [service.runnerPids(), process.memoryUsage.rss()];
      socket.end(
        lineOf({ pid: process.pid, build: BUILD, memoryBytes, runnerPids, busy: service.busy }),
      );
    } else if (question.type === 'stop') {
      socket.write(lineOf(true), () => void stop());
    } else if (question.build !== BUILD) {
      release();
      socket.end(lineOf({ outdated: true }), () => void stop());
    } else {
      const hangUp = new AbortController();
      const onClose = (): void => hangUp.abort();
      socket.once('close', onClose);
      const result = await service.work(question.work, hangUp.signal, (print) => {
        if (socket.writable) socket.write(lineOf({ print }));
      });
      socket.off('close', onClose).end(lineOf({ result }));
      activeAt = performance.now();
    }
  }

  setInterval(() => {
    if (service.busy) activeAt = performance.now();
    const isIdle = clients === 0 && performance.now() - activeAt > idleSeconds * 1000;
    if (isIdle && !isStopping) clearLeftovers();
    if (isIdle || rootId() !== startedIn || !held.isHeld()) void stop();
  }, LOOK_AROUND_MS);
  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(signal, () => void stop());
  process.send?.('listening', () => {});
}
