import { changesBetween, type Snapshot } from '@affected/cache';
import { digestOf, type Env } from '@affected/core';
import type { Engine, Selection } from '@affected/scheduler';
import { uncommittedChanges } from '@affected/workspace';
import * as z from 'zod';
import { knownSchema } from './known-failures.ts';

const notesSchema = z.object({
  /** The tree when the session began or, if `late`, when it first edited this root. */
  start: z.object({ snapshot: z.string(), timeMs: z.number(), late: z.boolean() }).optional(),
  edited: z.array(z.string()),
  /** The recorded failures whose footprints held when the session began. */
  old: knownSchema,
  /** The failures that Claude has heard of. */
  told: knownSchema,
  /** Digests of the troubles that have been mentioned. */
  mentioned: z.array(z.string()),
  stop: z
    .object({
      prompt: z.string().optional(),
      blocks: z.number(),
      /** The work as it stood at the last block, and when a prompt last ended with a verdict. */
      blockedAt: z.string().optional(),
      endedAt: z.string().optional(),
    })
    .optional(),
});
export type Notes = z.infer<typeof notesSchema>;

/** The digest of no work at all. */
export const NO_WORK = digestOf([]);

/** What is known of one Claude session in one root. It is on disk, so it outlives the daemon. */
export class Session {
  readonly #engine: Engine;
  readonly #key: string;

  constructor(engine: Engine, id: string | undefined) {
    this.#engine = engine;
    this.#key = `${engine.root}\0${id ?? ''}`;
  }

  get notes(): Notes {
    return (
      this.#engine.store.read('sessions', this.#key, notesSchema) ?? {
        edited: [],
        old: {},
        told: {},
        mentioned: [],
      }
    );
  }

  /** Reads and writes in one step, since hooks of one session can overlap. */
  update<T>(change: (notes: Notes) => T): T {
    const { notes } = this;
    const before = JSON.stringify(notes);
    const result = change(notes);
    if (JSON.stringify(notes) !== before) this.#engine.store.write('sessions', this.#key, notes);
    return result;
  }

  forget(): void {
    this.#engine.store.remove('sessions', this.#key);
  }

  forgetAllButStart(): void {
    this.update((notes) =>
      Object.assign(notes, { edited: [], told: {}, mentioned: [], stop: undefined }),
    );
  }

  /** Notes the tree as of the last sweep, unless that was done before. */
  noteStart(late: boolean): void {
    const { state } = this.#engine;
    this.update((notes) => {
      notes.start ??= {
        snapshot: state.snapshots.save(state.snapshot()),
        timeMs: Date.now(),
        late,
      };
    });
  }

  /** The session's work as of the last sweep: what differs from its start, and all that it edited. */
  work(): Omit<Selection, 'reuse'> {
    const { start, edited } = this.notes;
    const { state } = this.#engine;
    const before = this.#startSnapshot();
    const changed = before
      ? changesBetween(before, state.snapshot()).filter((path) => !state.outputs.explains(path))
      : [];
    return {
      files: [...new Set([...edited, ...changed])].sort(),
      stale: start && { afterMs: start.timeMs },
    };
  }

  /** The same, but with all uncommitted work if the session's start was not seen. */
  async wholeWork(env: Env): Promise<Omit<Selection, 'reuse'>> {
    const work = this.work();
    if (this.#sawStart()) return work;
    const uncommitted = await uncommittedChanges(this.#engine.root, env);
    if ('unknown' in uncommitted) return { ...work, all: true };
    const { outputs, tree, disk } = this.#engine.state;
    const isWork = (path: string): boolean =>
      !outputs.explains(path) && (tree.files.has(path) || disk.typeOf(path) === 'absent');
    return {
      ...work,
      files: [...new Set([...work.files, ...uncommitted.files.filter(isWork)])].sort(),
    };
  }

  /** A digest of how these files differ from the start. */
  digestOfWork({ files, all }: Pick<Selection, 'files' | 'all'>): string {
    const { state } = this.#engine;
    const before = this.#sawStart() ? this.#startSnapshot() : undefined;
    const now = all ? state.snapshot() : state.snapshotOf(files);
    return digestOf(
      [...now].filter(
        ([path, digest]) => before?.get(path) !== digest && !state.outputs.explains(path),
      ),
    );
  }

  #sawStart(): boolean {
    return this.notes.start?.late === false && this.#startSnapshot() !== undefined;
  }

  #startSnapshot(): Snapshot | undefined {
    const { start } = this.notes;
    return start && this.#engine.state.snapshots.load(start.snapshot);
  }
}
