import type { ChildProcess } from 'node:child_process';
import { join } from 'node:path';
import type { RunContext } from '@affected/core';
import * as z from 'zod';
import { ProcessGroup } from './group.ts';
import type { Call, Reply } from './messages.ts';

const replySchema: z.ZodType<Reply> = z.union([
  z.object({ id: z.number(), type: z.literal('event'), value: z.unknown().optional() }),
  z.object({ id: z.number(), type: z.literal('result'), value: z.unknown().optional() }),
  z.object({ id: z.number(), type: z.literal('error'), message: z.string() }),
]);

const CANCEL_MS = 2000;
const TEARDOWN_MS = 6000;

interface Pending {
  resolve: (value: unknown) => void;
  reject: (error: Error) => void;
  onEvent: (event: unknown) => void;
}

/** One of our bundled scripts, kept running under the caller's variables, by default on its Node.js. */
export class Resident {
  readonly group: ProcessGroup;
  readonly #pending = new Map<number, Pending>();
  readonly #name: string;
  #nextId = 0;

  constructor(
    name: string,
    script: string,
    cwd: string,
    { node, env }: RunContext,
    interpreter = node.path,
  ) {
    this.#name = name;
    this.group = new ProcessGroup(interpreter, [join(import.meta.dirname, script)], {
      cwd,
      env,
      ipc: true,
    });
    this.#child.on('message', (message) => this.#receive(message));
    void this.group.exited.then(({ how }) => {
      const lastLine = this.group.output
        .trim()
        .split('\n')
        .findLast((line) => /error/i.test(line));
      for (const { reject } of this.#pending.values())
        reject(new Error(`${name} ${how}${lastLine ? `: ${lastLine.trim()}` : ''}`));
      this.#pending.clear();
    });
  }

  get alive(): boolean {
    return this.group.alive && this.#child.connected;
  }

  async call<T>(
    method: string,
    argument: unknown,
    result: z.ZodType<T>,
    onEvent: (event: unknown) => void = () => {},
  ): Promise<T> {
    if (!this.alive) throw new Error(`${this.#name} ${(await this.group.exited).how}`);
    const call: Call = { id: this.#nextId++, method, argument };
    const value = await new Promise((resolve, reject) => {
      this.#pending.set(call.id, { resolve, reject, onEvent });
      this.#child.send(call, () => {});
    });
    return result.parse(value);
  }

  /** On abort, asks the process to cancel, and ends its group if the work then goes on. */
  async cancellable<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
    const cancel = (): void => {
      this.call('cancel', undefined, z.unknown()).catch(() => {});
      void this.group.killUnless(work, CANCEL_MS);
    };
    if (signal.aborted) cancel();
    signal.addEventListener('abort', cancel);
    try {
      return await work;
    } finally {
      signal.removeEventListener('abort', cancel);
    }
  }

  async stop(): Promise<void> {
    if (this.#child.connected) this.#child.disconnect();
    await this.group.killUnless(this.group.exited, TEARDOWN_MS);
  }

  get #child(): ChildProcess {
    return this.group.child.nodeChildProcess;
  }

  #receive(message: unknown): void {
    const { data: reply } = replySchema.safeParse(message);
    const pending = reply && this.#pending.get(reply.id);
    if (!pending) return;
    if (reply.type !== 'event') this.#pending.delete(reply.id);
    try {
      if (reply.type === 'error') throw new Error(reply.message);
      (reply.type === 'event' ? pending.onEvent : pending.resolve)(reply.value);
    } catch (error) {
      pending.reject(error as Error);
    }
  }
}
