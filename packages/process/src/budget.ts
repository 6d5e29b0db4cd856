import { freemem, totalmem } from 'node:os';
import { takeCensus } from './census.ts';

/** By then a runner has its spare workers, and the answer that it worked for is out. */
const MEASURE_AFTER_MS = 1000;

export interface Tenant {
  /** It leads a process group. */
  pid: number | undefined;
  users: number;
  retire(): Promise<void>;
}

/** A quarter of the machine's or the container's memory, and less when other programs need it. */
function defaultLimit(heldBytes: number): number {
  const machine = Math.min(totalmem(), process.constrainedMemory() || Infinity);
  // Elsewhere, the file cache does not count as free.
  const spare = process.platform === 'linux' ? freemem() + heldBytes : Infinity;
  return Math.min(machine / 4, spare / 2);
}

/** Keeps the runners warm that were used last, for as long as their measured memory fits. */
export class MemoryBudget {
  /** The least recently used first. */
  readonly #tenants = new Set<Tenant>();
  readonly #limit: (heldBytes: number) => number;
  #isDue = false;

  constructor(limit = defaultLimit) {
    this.#limit = limit;
  }

  noteUse(tenant: Tenant): void {
    this.#tenants.delete(tenant);
    this.#tenants.add(tenant);
    if (!this.#isDue) setTimeout(() => void this.#enforce(), MEASURE_AFTER_MS).unref();
    this.#isDue = true;
  }

  forget(tenant: Tenant): void {
    this.#tenants.delete(tenant);
  }

  async #enforce(): Promise<void> {
    this.#isDue = false;
    const familyOf = await takeCensus();
    const measured = [...this.#tenants].map((tenant) => ({
      tenant,
      ...(tenant.pid === undefined ? { bytes: 0, hasOrphans: false } : familyOf(tenant.pid)),
    }));
    const sumOf = (some: typeof measured): number =>
      some.reduce((sum, { bytes }) => sum + bytes, 0);
    let left = this.#limit(sumOf(measured)) - sumOf(measured.filter(({ tenant }) => tenant.users));
    for (const { tenant, bytes, hasOrphans } of measured.reverse()) {
      if (tenant.users > 0) continue;
      // What tests leave running would pile up, and only the end of the group ends it.
      if (bytes > left || hasOrphans) void tenant.retire();
      else left -= bytes;
    }
  }
}
