import { EventEmitter, once } from 'node:events';
import { createServer, type AddressInfo } from 'node:net';
import { createInterface } from 'node:readline';
import { onTestFinished } from 'vitest';

/** One run of a fixture's test. */
export interface Visit {
  name: string;
  /** What it read. It waits to be released if this holds "hold". */
  value: string;
  pid: number;
  env: Record<string, string>;
  release(): void;
  /** Resolves when it was released or its process is gone. */
  over: Promise<void>;
}

/** A loopback server that fixtures report to, so that a test knows what runs and decides when it ends. */
export class Checkpoint {
  readonly visits: Visit[] = [];
  /** Source code of `visit(name, value)`, for a fixture. */
  client = '';
  port = 0;
  /** The most visits that were open at once. */
  peak = 0;
  readonly #held: Visit[] = [];
  #isHolding = true;
  readonly #events = new EventEmitter();

  static async open(): Promise<Checkpoint> {
    const checkpoint = new Checkpoint();
    const open = new Set<Visit>();
    const server = createServer((socket) => {
      const over = new Promise<void>((resolve) => socket.on('close', () => resolve()));
      createInterface({ input: socket })
        .on('error', () => {})
        .once('line', (line) => {
          const visit = { ...JSON.parse(line), over, release: () => socket.end() } as Visit;
          checkpoint.peak = Math.max(checkpoint.peak, open.add(visit).size);
          void over.then(() => open.delete(visit));
          checkpoint.#arrive(visit);
        });
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => {
      for (const visit of open) visit.release();
      server.close();
    });
    const { port } = server.address() as AddressInfo;
    checkpoint.port = port;
    checkpoint.client = `const visit = (name, value, env = {}) => new Promise((resolve) => {
  const socket = process.getBuiltinModule('node:net').connect(${port}, '127.0.0.1');
  socket.on('close', resolve).resume().write(JSON.stringify({ name, value, env, pid: process.pid }) + '\\n');
});`;
    return checkpoint;
  }

  /** The next visit that waits to be released. */
  async held(): Promise<Visit> {
    for (;;) {
      const visit = this.#held.shift();
      if (visit) return visit;
      await once(this.#events, 'held');
    }
  }

  /** Lets every visit go, from now on too. */
  releaseAll(): void {
    this.#isHolding = false;
    for (const visit of this.visits) visit.release();
  }

  valuesOf(name: string): string[] {
    return this.visits.filter((visit) => visit.name === name).map(({ value }) => value);
  }

  #arrive(visit: Visit): void {
    this.visits.push(visit);
    if (!this.#isHolding || !visit.value.includes('hold')) return visit.release();
    this.#held.push(visit);
    this.#events.emit('held');
  }
}
