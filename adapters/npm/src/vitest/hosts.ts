import { totalmem } from 'node:os';
import { join } from 'node:path';
import { digestOf, type RunContext } from '@affected/core';
import { Resident } from '@affected/process';
import * as z from 'zod';
import { troubleSchema, type OpenRequest, type Trouble } from './protocol.ts';

/** A quarter of the machine's memory, at about 400 MB for a Vitest with its spare workers. */
const MAX_WARM = Math.max(2, Math.floor(totalmem() / 4 / 400e6));
/** One for the hooks' variables and one for a terminal's. */
const MAX_WARM_PER_FOLDER = 2;

export interface HostSpec {
  dir: string;
  args: string[];
  context: RunContext;
  /** What a running Vitest would not notice a change of: manifests and installed packages. */
  setting: string;
}

export class StartError extends Error {
  readonly trouble: Trouble;

  constructor(trouble: Trouble) {
    super(trouble.message);
    this.trouble = trouble;
  }
}

interface Host {
  resident: Resident;
  spec: HostSpec;
  opened: Promise<Trouble | undefined>;
  users: number;
}

/** The warm Vitest processes, least recently used first. */
export class Hosts {
  readonly #hosts = new Map<string, Host>();
  readonly #stopping = new Set<Promise<void>>();
  #closed = false;

  /** Lends a host whose config and compiled modules match the disk. */
  async use<T>(spec: HostSpec, work: (resident: Resident) => Promise<T>): Promise<T> {
    for (let attempt = 1; ; attempt += 1) {
      const host = this.#hostFor(spec);
      host.users += 1;
      try {
        const trouble = await host.opened;
        if (trouble) {
          void this.retire(host.resident);
          throw new StartError(trouble);
        }
        const isFresh = await host.resident
          .call('refresh', spec.context.epoch, z.boolean())
          .catch(() => false);
        if (isFresh) return await work(host.resident);
        void this.retire(host.resident);
        if (attempt === 3) throw new Error("Vitest's config kept changing while it loaded");
      } finally {
        host.users -= 1;
      }
    }
  }

  holds(resident: Resident): boolean {
    return [...this.#hosts.values()].some((host) => host.resident === resident);
  }

  async retire(resident: Resident): Promise<void> {
    for (const [key, host] of this.#hosts) if (host.resident === resident) this.#hosts.delete(key);
    const stopping = resident.stop();
    this.#stopping.add(stopping);
    await stopping;
    this.#stopping.delete(stopping);
  }

  async close(): Promise<void> {
    this.#closed = true;
    for (const { resident } of this.#hosts.values()) void this.retire(resident);
    await Promise.all(this.#stopping);
  }

  #hostFor(spec: HostSpec): Host {
    if (this.#closed) throw new Error('the daemon is stopping');
    const { dir, args, context } = spec;
    const key = digestOf([dir, args, context.env, context.node, context.concurrency]);
    let host = this.#hosts.get(key);
    if (host && (host.spec.setting !== spec.setting || !host.resident.alive)) {
      void this.retire(host.resident);
      host = undefined;
    }
    host ??= this.#start(spec);
    this.#hosts.delete(key);
    this.#hosts.set(key, host);
    return host;
  }

  #start(spec: HostSpec): Host {
    const { dir, args, context } = spec;
    this.#makeRoom(MAX_WARM_PER_FOLDER, (host) => host.spec.dir === dir);
    this.#makeRoom(MAX_WARM, () => true);
    const resident = new Resident('Vitest', 'vitest-host.js', join(context.root, dir), context);
    const request: OpenRequest = { root: context.root, args, concurrency: context.concurrency };
    const opened = resident.call('open', request, troubleSchema.optional());
    void resident.group.killUnless(opened, 120_000);
    return { resident, spec, opened, users: 0 };
  }

  #makeRoom(limit: number, counts: (host: Host) => boolean): void {
    const hosts = [...this.#hosts.values()].filter(counts);
    const idle = hosts.filter(({ users }) => users === 0);
    for (const { resident } of idle.slice(0, Math.max(hosts.length + 1 - limit, 0)))
      void this.retire(resident);
  }
}
