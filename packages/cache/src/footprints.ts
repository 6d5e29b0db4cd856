import { digest, type CodeFact, type Fact, type Footprint } from '@affected/core';
import type { Store } from './store.ts';

const SHARED_ENTRIES_KEPT = 500_000;

/**
 * Footprints repeat most of each other's entries. Stored with a line for each, an entry is parsed
 * and held only once. The id is a digest of the text, which vouches for it as a schema would.
 */
export class Footprints {
  readonly #store: Store;
  readonly #entries = new Map<string, Fact | CodeFact>();

  constructor(store: Store) {
    this.#store = store;
  }

  /** Returns its id. */
  save(task: string, { facts, code, ...rest }: Footprint): string {
    const lines = [[task, facts.length, rest], ...facts, ...code];
    const text = lines.map((line) => JSON.stringify(line)).join('\n');
    const id = digest(text);
    this.#store.writeText('footprints', id, text);
    return id;
  }

  load(id: string): Footprint | undefined {
    const text = this.#store.readText('footprints', id);
    if (text === undefined || digest(text) !== id) return undefined;
    const [head = '', ...lines] = text.split('\n');
    const [, factCount, rest] = JSON.parse(head) as [string, number, Footprint];
    const entries = lines.map(
      (line) => this.#entries.get(line) ?? this.#share(JSON.parse(line) as Fact | CodeFact),
    );
    const [facts, code] = [entries.slice(0, factCount), entries.slice(factCount)];
    return { ...rest, facts: facts as Fact[], code: code as CodeFact[] };
  }

  remove(id: string): void {
    this.#store.remove('footprints', id);
  }

  /** The same footprint, made of the entries that others hold already. */
  share(footprint: Footprint): Footprint {
    return {
      ...footprint,
      facts: footprint.facts.map((fact) => this.#share(fact)),
      code: footprint.code.map((code) => this.#share(code)),
    };
  }

  #share<Entry extends Fact | CodeFact>(entry: Entry): Entry {
    if (this.#entries.size > SHARED_ENTRIES_KEPT) this.#entries.clear();
    return this.#entries.getOrInsertComputed(JSON.stringify(entry), () => entry) as Entry;
  }
}
