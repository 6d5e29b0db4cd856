import { totalmem } from 'node:os';
import type { Resident } from './resident.ts';

/** A quarter of the machine's memory, at about 400 MB for a runner with its spare workers. */
const MAX_WARM = Math.max(2, Math.floor(totalmem() / 4 / 400e6));
/** One for the hooks' variables and one for a terminal's. */
const MAX_WARM_PER_FOLDER = 2;

export interface Wanted {
  dir: string;
  /** Tells apart the runners that may be warm side by side. */
  key: string;
  /** What a running one would not notice a change of. Another value replaces it. */
  setting: string;
}

interface Member<T> {
  wanted: Wanted;
  runner: T;
  users: number;
}

/** Warm runners, of which the least recently used go first. */
export class Pool<T extends { resident: Resident }> {
  readonly #members = new Map<string, Member<T>>();
  readonly #stopping = new Set<Promise<void>>();
  #closed = false;

  async use<R>(wanted: Wanted, start: () => T, work: (runner: T) => Promise<R>): Promise<R> {
    const member = this.#memberFor(wanted, start);
    member.users += 1;
    try {
      return await work(member.runner);
    } finally {
      member.users -= 1;
    }
  }

  isInUse(key: string): boolean {
    return (this.#members.get(key)?.users ?? 0) > 0;
  }

  holds(resident: Resident): boolean {
    return [...this.#members.values()].some(({ runner }) => runner.resident === resident);
  }

  async retire(resident: Resident): Promise<void> {
    for (const [key, { runner }] of this.#members)
      if (runner.resident === resident) this.#members.delete(key);
    const stopping = resident.stop();
    this.#stopping.add(stopping);
    await stopping;
    this.#stopping.delete(stopping);
  }

  async close(): Promise<void> {
    this.#closed = true;
    for (const { runner } of this.#members.values()) void this.retire(runner.resident);
    await Promise.all(this.#stopping);
  }

  #memberFor(wanted: Wanted, start: () => T): Member<T> {
    if (this.#closed) throw new Error('the daemon is stopping');
    let member = this.#members.get(wanted.key);
    if (member?.wanted.setting !== wanted.setting || !member.runner.resident.alive) {
      if (member) void this.retire(member.runner.resident);
      this.#makeRoom(MAX_WARM_PER_FOLDER, (other) => other.wanted.dir === wanted.dir);
      this.#makeRoom(MAX_WARM, () => true);
      member = { wanted, runner: start(), users: 0 };
    }
    this.#members.delete(wanted.key);
    this.#members.set(wanted.key, member);
    return member;
  }

  #makeRoom(limit: number, counts: (member: Member<T>) => boolean): void {
    const members = [...this.#members.values()].filter(counts);
    const idle = members.filter(({ users }) => users === 0);
    for (const { runner } of idle.slice(0, Math.max(members.length + 1 - limit, 0)))
      void this.retire(runner.resident);
  }
}
