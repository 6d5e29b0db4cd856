import { MemoryBudget, type Tenant } from './budget.ts';
import type { Resident } from './resident.ts';

/** One for the hooks' variables and one for a terminal's. */
const MAX_WARM_PER_FOLDER = 2;
const SHARED_BUDGET = new MemoryBudget();

export interface Wanted {
  dir: string;
  /** Tells apart the runners that may be warm side by side. */
  key: string;
  /** What a running one would not notice a change of. Another value replaces it. */
  setting: string;
}

interface Member<T> extends Tenant {
  wanted: Wanted;
  runner: T;
}

/** One adapter's warm runners. All pools share one memory budget. */
export class Pool<T extends { resident: Resident }> {
  /** The least recently used first. */
  readonly #members = new Map<string, Member<T>>();
  readonly #stopping = new Set<Promise<void>>();
  readonly #budget: MemoryBudget;
  #closed = false;

  constructor(budget = SHARED_BUDGET) {
    this.#budget = budget;
  }

  async use<R>(wanted: Wanted, start: () => T, work: (runner: T) => Promise<R>): Promise<R> {
    const member = this.#memberFor(wanted, start);
    member.users += 1;
    this.#budget.noteUse(member);
    try {
      return await work(member.runner);
    } finally {
      member.users -= 1;
      if (this.#members.get(wanted.key) === member) this.#budget.noteUse(member);
    }
  }

  isInUse(key: string): boolean {
    return (this.#members.get(key)?.users ?? 0) > 0;
  }

  holds(resident: Resident): boolean {
    return this.#memberWith(resident) !== undefined;
  }

  async retire(resident: Resident): Promise<void> {
    const member = this.#memberWith(resident);
    if (member) {
      this.#members.delete(member.wanted.key);
      this.#budget.forget(member);
    }
    const stopping = resident.stop();
    this.#stopping.add(stopping);
    await stopping;
    this.#stopping.delete(stopping);
  }

  async close(): Promise<void> {
    this.#closed = true;
    for (const member of this.#members.values()) void member.retire();
    await Promise.all(this.#stopping);
  }

  #memberWith(resident: Resident): Member<T> | undefined {
    return [...this.#members.values()].find(({ runner }) => runner.resident === resident);
  }

  #memberFor(wanted: Wanted, start: () => T): Member<T> {
    if (this.#closed) throw new Error('the daemon is stopping');
    let member = this.#members.get(wanted.key);
    if (member?.wanted.setting !== wanted.setting || !member.runner.resident.alive) {
      void member?.retire();
      this.#makeRoomIn(wanted.dir);
      const runner = start();
      const { pid } = runner.resident.group.child;
      member = { wanted, runner, pid, users: 0, retire: () => this.retire(runner.resident) };
    }
    this.#members.delete(wanted.key);
    this.#members.set(wanted.key, member);
    return member;
  }

  #makeRoomIn(dir: string): void {
    const members = [...this.#members.values()].filter(({ wanted }) => wanted.dir === dir);
    const excess = Math.max(members.length + 1 - MAX_WARM_PER_FOLDER, 0);
    for (const member of members.filter(({ users }) => users === 0).slice(0, excess))
      void member.retire();
  }
}
