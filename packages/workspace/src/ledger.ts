export type LedgerRow = [path: string, stamp: string, list: string[]];

/** A list for each path, which holds while the path's stamp is the same. It outlives the process. */
export class Ledger {
  /** How many lists were worked out, not found. */
  misses = 0;
  readonly #load: () => LedgerRow[];
  #rows: Map<string, LedgerRow> | undefined;

  constructor(load: () => LedgerRow[]) {
    this.#load = load;
  }

  get rows(): Map<string, LedgerRow> {
    if (!this.#rows) {
      this.#rows = new Map();
      for (const row of this.#load()) this.#rows.set(row[0], row);
    }
    return this.#rows;
  }

  get(path: string, stamp: string): string[] | undefined {
    const row = this.rows.get(path);
    return row?.[1] === stamp ? row[2] : undefined;
  }

  put(path: string, stamp: string, list: string[]): string[] {
    this.rows.set(path, [path, stamp, list]);
    this.misses += 1;
    return list;
  }
}
