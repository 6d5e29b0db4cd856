import { stripVTControlCharacters } from 'node:util';
import { attempt, type Env } from '@affected/core';
import { execa, type ResultPromise } from 'execa';
import { reapIfOrphaned } from './reaper.ts';

const OUTPUT_KEPT = 64 * 1024;
const groups = new Set<ProcessGroup>();

export interface GroupOptions {
  cwd: string;
  env: Env;
  ipc?: boolean;
}

export interface Exit {
  code: number | undefined;
  /** In words: "exited with code 1". */
  how: string;
  /** Whether the program could be started at all. */
  started: boolean;
}

/** A child that leads its own process group, so that ending it ends all that it started. */
export class ProcessGroup {
  readonly child: ResultPromise<{
    buffer: false;
    stdin: 'ignore';
    reject: false;
    ipc: boolean;
    serialization: 'json';
  }>;
  readonly exited: Promise<Exit>;
  alive = true;
  #output = '';
  readonly #dismissReaper: (() => void) | undefined;

  static {
    process.once('exit', () => {
      for (const group of groups) group.#end();
    });
  }

  constructor(program: string, args: readonly string[], { cwd, env, ipc = false }: GroupOptions) {
    this.child = execa(program, args, {
      cwd,
      env: { ...env, PWD: cwd },
      extendEnv: false,
      // As under `npm run`, the package's own programs come first.
      preferLocal: true,
      detached: process.platform !== 'win32',
      stdin: 'ignore',
      buffer: false,
      reject: false,
      ipc,
      // Lines of JSON, which a child in any language can read.
      serialization: 'json',
    });
    groups.add(this);
    const { pid } = this.child;
    this.#dismissReaper = pid === undefined ? undefined : reapIfOrphaned(pid, ipc);
    for (const stream of [this.child.stdout, this.child.stderr]) {
      stream.setEncoding('utf8').on('data', (text: string) => {
        this.#output = (this.#output + text).slice(-OUTPUT_KEPT);
      });
    }
    this.child.nodeChildProcess.once('exit', () => {
      // What it left behind would outlive it, and hold its pipes open.
      this.#end();
      setTimeout(
        () => [this.child.stdout, this.child.stderr].forEach((stream) => stream.destroy()),
        1000,
      ).unref();
    });
    this.exited = this.child.then(({ exitCode, signal, code }) => {
      this.alive = false;
      groups.delete(this);
      if (signal) return { code: exitCode, how: `was ended by ${signal}`, started: true };
      if (exitCode !== undefined)
        return { code: exitCode, how: `exited with code ${exitCode}`, started: true };
      return {
        code: undefined,
        how: `could not be started (${code ?? 'unknown cause'})`,
        started: false,
      };
    });
  }

  /** The end of what it has printed. */
  get output(): string {
    return stripVTControlCharacters(this.#output);
  }

  signal(signal: NodeJS.Signals): void {
    const { pid } = this.child;
    if (!this.alive || pid === undefined) return;
    // The group may be empty already.
    attempt(() => process.kill(process.platform === 'win32' ? pid : -pid, signal));
  }

  /** Waits for the exit. At the signal it asks the group to end, and ends it by force after the time. */
  async exitedOrStopped(signal: AbortSignal, withinMs: number): Promise<Exit> {
    const stop = (): void => {
      this.signal('SIGTERM');
      void this.killUnless(this.exited, withinMs);
    };
    if (signal.aborted) stop();
    signal.addEventListener('abort', stop);
    return this.exited.finally(() => signal.removeEventListener('abort', stop));
  }

  /** Ends the group by force unless `work` is over within the time. */
  async killUnless(work: Promise<unknown>, withinMs: number): Promise<void> {
    const timer = setTimeout(() => this.signal('SIGKILL'), withinMs);
    await work.catch(() => {});
    clearTimeout(timer);
  }

  #end(): void {
    this.signal('SIGKILL');
    this.alive = false;
    this.#dismissReaper?.();
  }
}

/**
 * Whether a user or the system ended it, as for want of memory, which says nothing about the code.
 * A shell reports SIGKILL and SIGTERM of its child as 137 and 143.
 */
export function wasKilled(how: string): boolean {
  return /\b(SIG(KILL|TERM|HUP|INT)|code (137|143))$/.test(how);
}

export function runningGroupIds(): number[] {
  return [...groups].flatMap(({ child }) => child.pid ?? []);
}
