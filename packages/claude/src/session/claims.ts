import type { Engine } from '@affected/scheduler';
import * as z from 'zod';
import { Tables, type Table } from './tables.ts';

const KEPT_MS = 7 * 24 * 3600 * 1000;

const claim = z.object({
  session: z.string(),
  agent: z.string(),
  /** The bytes that the agent left. */
  digest: z.string(),
  firstMs: z.number(),
  lastMs: z.number(),
});

export type Claim = z.infer<typeof claim>;

/** Who changed each file last. All sessions in a worktree share this. */
export class Claims {
  readonly #engine: Engine;
  readonly #tables: Tables<{ claim: Claim }>;
  readonly #claims: Table<Claim>;

  constructor(engine: Engine, root = engine.root) {
    this.#engine = engine;
    this.#tables = new Tables(engine.store, 'claims', root, { claim });
    this.#claims = this.#tables.table('claim');
  }

  byFile(): ReadonlyMap<string, Claim> {
    this.#tables.refresh();
    return this.#claims;
  }

  /** The files that the session was the last to change, after this time. */
  filesOf(session: string | undefined, afterMs = 0): string[] {
    return [...this.byFile()].flatMap(([file, last]) =>
      last.session === session && last.lastMs > afterMs ? [file] : [],
    );
  }

  /** Notes that the agent left these files as they are now. */
  add(session: string, agent: string, files: readonly string[]): void {
    const { disk } = this.#engine.state;
    const lastMs = Date.now();
    this.#tables.update(() => {
      for (const [file, oldest] of this.#claims) {
        if (lastMs - oldest.lastMs < KEPT_MS) break;
        this.#claims.delete(file);
      }
      for (const file of files) {
        const before = this.#claims.get(file);
        const isOwn = before?.session === session && before.agent === agent;
        const firstMs = isOwn ? before.firstMs : disk.writtenAtMs(file) || lastMs;
        this.#claims.set(file, { session, agent, digest: disk.contentOf(file), firstMs, lastMs });
      }
    });
  }
}
