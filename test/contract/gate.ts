import { closeSync, constants, openSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { onTestFinished } from 'vitest';
import { scratch } from '../support/repo.ts';

/**
 * Lets a test steer a fixture's test without a socket, which would make its footprint blind. The
 * fixture reads one named pipe before its work and one after, and waits at each until it is let go.
 */
export class Gate {
  before = join(scratch(), 'before');
  after = `${this.before}-and-after`;
  /** How often the fixture has come. */
  arrivals = 0;
  #steps: (() => unknown)[] = [];
  #closed = false;

  constructor() {
    execaSync('mkfifo', [this.before, this.after]);
    const serving = this.#serve();
    onTestFinished(async () => {
      this.#closed = true;
      const readers = [this.before, this.after].map((pipe) =>
        openSync(pipe, constants.O_RDONLY | constants.O_NONBLOCK),
      );
      await serving;
      readers.forEach((reader) => closeSync(reader));
    });
  }

  /** What to do at the next stops, while the fixture waits. */
  next(...steps: (() => unknown)[]) {
    this.#steps.push(...steps);
  }

  async #serve() {
    while (!this.#closed) {
      for (const pipe of [this.before, this.after]) {
        const writer = await open(pipe, 'w');
        if (pipe === this.before) this.arrivals += 1;
        if (!this.#closed) await this.#steps.shift()?.();
        await writer.close();
      }
    }
  }
}
