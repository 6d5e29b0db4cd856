import type { Ending, Footprint } from '@affected/core';
import * as z from 'zod';
import { endingSchema } from '@affected/core/schemas';
import { Footprints } from './footprints.ts';
import type { Store } from './store.ts';

/** Enough for a few undone edits and a few worktrees. */
const PASSES_KEPT = 8;

/** One finished run of a task. */
export interface Attempt {
  ending: Ending;
  footprint: Footprint;
  durationMs: number;
  /** It has both failed and passed on these bytes, so it is never reused. */
  flaky?: boolean | undefined;
  /** It failed on bytes for which a stored pass held, so none of its stored passes is to be trusted. */
  disproves?: boolean | undefined;
}

export interface History {
  durationMs: number;
  /** The latest first. */
  passes: Footprint[];
  /** The latest run, if it did not pass or was flaky. */
  setback: Attempt | undefined;
}

const storedHistory = z.object({
  durationMs: z.number(),
  /** When it last passed in each worktree, the latest first. */
  lastPasses: z.array(z.object({ root: z.string(), timeMs: z.number() })).optional(),
  passes: z.array(z.string()),
  setback: z
    .object({ footprint: z.string(), ending: endingSchema, flaky: z.boolean().optional() })
    .optional(),
});
type StoredHistory = z.infer<typeof storedHistory>;

/** What each task's runs used and how they ended. */
export class Records {
  readonly footprints: Footprints;
  readonly #store: Store;
  readonly #root: string;
  readonly #histories = new Map<string, { history: History; byId: Map<string, Footprint> }>();

  constructor(store: Store, root: string) {
    this.#store = store;
    this.#root = root;
    this.footprints = new Footprints(store);
  }

  historyOf(task: string): History {
    return this.#histories.get(task)?.history ?? this.reload(task);
  }

  /** Picks up what other worktrees and processes have recorded. */
  reload(task: string): History {
    return this.#open(task, this.#read(task));
  }

  /** When the task last passed in this worktree, or 0. */
  lastPassMs(task: string): number {
    return this.#read(task).lastPasses?.find(({ root }) => root === this.#root)?.timeMs ?? 0;
  }

  /** Whether any task's latest run failed. */
  hasFailures(): boolean {
    return !this.#store.isEmpty('failing');
  }

  add(task: string, { ending, footprint, durationMs, flaky, disproves }: Attempt): void {
    const id = this.footprints.save(task, footprint);
    const before = this.#read(task);
    const others = disproves ? [] : before.passes.filter((pass) => pass !== id);
    const timeMs = Date.now();
    const { lastPasses = [] } = before;
    const elsewhere = lastPasses.filter(({ root }) => root !== this.#root);
    const after: StoredHistory =
      ending.status === 'passed' && !flaky
        ? {
            durationMs,
            lastPasses: [{ root: this.#root, timeMs }, ...elsewhere].slice(0, PASSES_KEPT),
            passes: [id, ...others].slice(0, PASSES_KEPT),
          }
        : {
            durationMs,
            lastPasses,
            passes: others,
            setback: { footprint: id, ending, flaky },
          };
    if (ending.status === 'failed') this.#store.write('failing', task, true);
    else if (before.setback) this.#store.remove('failing', task);
    this.#store.write('tasks', task, after);
    for (const old of idsIn(before)) if (!idsIn(after).includes(old)) this.footprints.remove(old);
    this.#open(task, after, [id, this.footprints.share(footprint)]);
  }

  #read(task: string): StoredHistory {
    return this.#store.read('tasks', task, storedHistory) ?? { durationMs: 0, passes: [] };
  }

  #open(task: string, stored: StoredHistory, fresh?: [string, Footprint]): History {
    const known = new Map(this.#histories.get(task)?.byId);
    if (fresh) known.set(...fresh);
    const byId = new Map<string, Footprint>();
    for (const id of idsIn(stored)) {
      const footprint = known.get(id) ?? this.footprints.load(id);
      if (footprint) byId.set(id, footprint);
    }
    const { durationMs, setback } = stored;
    const footprint = setback && byId.get(setback.footprint);
    const history: History = {
      durationMs,
      passes: stored.passes.flatMap((id) => byId.get(id) ?? []),
      setback: footprint && { ...setback, footprint, durationMs },
    };
    this.#histories.set(task, { history, byId });
    return history;
  }
}

function idsIn({ passes, setback }: StoredHistory): string[] {
  return setback ? [...passes, setback.footprint] : passes;
}
