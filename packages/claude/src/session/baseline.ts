import type { Snapshot } from '@affected/cache';
import type { Env } from '@affected/core';
import type { Engine } from '@affected/scheduler';
import { uncommittedChanges } from '@affected/workspace';
import * as z from 'zod';
import type { Texts } from '../blame/renames.ts';
import { committedTexts, headAt, movesSince } from './history.ts';
import type { Tables } from './tables.ts';
import type { Notes } from './notes.ts';

/** Bounds the copies of files that are dirty when a session starts. */
const KEPT = { files: 500, characters: 1_000_000 };

/** What a session's changes are measured from: the tree at its start, and what git has brought in since. */
export class Baseline {
  readonly #engine: Engine;
  readonly #tables: Tables<Notes>;
  #changed: { since: string; layout: string; generation: number; files: string[] } | undefined;
  #uncommitted = { when: '', files: undefined as string[] | undefined };

  constructor(engine: Engine, tables: Tables<Notes>) {
    this.#engine = engine;
    this.#tables = tables;
  }

  get start(): Notes['start'] | undefined {
    return this.#tables.table('start').get('');
  }

  get head(): Notes['head'] | undefined {
    return this.#tables.table('head').get('');
  }

  get snapshot(): Snapshot | undefined {
    return this.start && this.#engine.state.snapshots.load(this.start.snapshot);
  }

  /** The same, if it came before all of the session's changes. */
  get exactSnapshot(): Snapshot | undefined {
    return this.start?.late === false ? this.snapshot : undefined;
  }

  /** Notes the tree as of the last sweep, before the session has changed it. */
  async noteStart(env: Env): Promise<void> {
    const { root, state, store } = this.#engine;
    const tree = this.#saveTree();
    const [{ head, commit }, uncommitted] = await Promise.all([
      headAt(root, env),
      uncommittedChanges(root, env),
    ]);
    const listed = 'files' in uncommitted ? uncommitted.files : [];
    const dirty = listed.filter((file) => state.tree.files.has(file));
    for (const file of dirty.slice(0, KEPT.files)) {
      const text = state.disk.read(file);
      if (text !== undefined && text.length <= KEPT.characters && !text.includes('\0'))
        store.write('texts', state.disk.contentOf(file), text);
    }
    this.#begin({ ...tree, late: false, commit }, head, dirty);
  }

  /** Where the session's start was not seen, what was committed when its turn began stands in. */
  async noteLateStart(env: Env, turnStartMs: number | undefined): Promise<void> {
    const tree = this.#saveTree();
    const { head, commit } = await headAt(this.#engine.root, env, turnStartMs);
    this.#begin({ ...tree, late: true, commit }, head, []);
  }

  /**
   * Catches up with HEAD, and says whether git has brought in files since the last time. It has not
   * brought in a file that the session changed in another worktree, and now merges.
   */
  async followHead(env: Env, changedElsewhere: () => string[]): Promise<boolean> {
    const [committed, brought] = [this.#tables.table('committed'), this.#tables.table('brought')];
    const { disk } = this.#engine.state;
    const ownFiles = (): string[] => [...committed.keys(), ...changedElsewhere()];
    const moves = this.head && (await movesSince(this.head, disk, env, ownFiles));
    if (!moves) return false;
    this.#tables.update(() => {
      this.#tables.table('head').set('', moves.head);
      for (const file of moves.committed) committed.set(file, true);
      for (const [file, origin] of moves.brought) brought.set(file, origin);
    });
    return moves.brought.size > 0;
  }

  /** The files that differ from the start, or from what git brought in, as of the last sweep. */
  changed(): readonly string[] {
    const { tree, disk } = this.#engine.state;
    const [{ snapshot }, last, since] = [this, this.#changed, this.#since()];
    if (!snapshot) return [];
    const isSameTree = last?.since === since && last.layout === tree.layout;
    if (isSameTree && last.generation === tree.generation) return last.files;

    const rewritten = isSameTree ? disk.rewrittenAfter(last.generation) : undefined;
    const brought = this.#tables.table('brought');
    const differs = (file: string): boolean =>
      snapshot.get(file) !== (tree.files.has(file) ? disk.contentOf(file) : undefined) ||
      (brought.has(file) && this.differsFromPull(file));
    const suspects =
      last && rewritten
        ? [...last.files, ...rewritten]
        : [...tree.files, ...snapshot.keys(), ...brought.keys()];
    const files = [...new Set(suspects.filter(differs))];
    this.#changed = { since, layout: tree.layout, generation: tree.generation, files };
    return files;
  }

  /** Undoing what git brought in is a change too, though the file is then as it was at the start. */
  differsFromPull(file: string): boolean {
    const digest = this.#tables.table('brought').get(file)?.digest;
    return digest !== undefined && digest !== this.#engine.state.disk.contentOf(file);
  }

  /** As of the last sweep, or nothing if git cannot tell. */
  async uncommitted(env: Env): Promise<string[] | undefined> {
    // The sweep sees git's index too.
    const when = `${this.#since()} ${this.#engine.state.tree.generation}`;
    if (!this.head || when !== this.#uncommitted.when) {
      const changes = await uncommittedChanges(this.#engine.root, env);
      this.#uncommitted = { when, files: 'files' in changes ? changes.files : undefined };
    }
    return this.#uncommitted.files;
  }

  /** The files before the session changed them: `undefined` where there was none. Throws if one is not known. */
  async earlierTexts(files: readonly string[], env: Env): Promise<Texts> {
    const { root, store } = this.#engine;
    const { exactSnapshot, start } = this;
    const [brought, dirty] = [this.#tables.table('brought'), this.#tables.table('dirty')];
    const base = start?.commit ?? 'HEAD';
    const isInGit = (file: string): boolean =>
      brought.has(file) || (exactSnapshot?.has(file) !== false && !dirty.has(file));
    const commits = files
      .filter(isInGit)
      .map((file) => [file, brought.get(file)?.commit ?? base] as const);
    const committed = await committedTexts(root, env, new Map(commits));
    return new Map(
      files.map((file) => {
        const digest = brought.has(file) ? undefined : exactSnapshot?.get(file);
        const text = isInGit(file)
          ? committed.get(file)
          : digest && store.read('texts', digest, z.string());
        // No copy was kept, or it is a submodule's, and so in no commit of this repository.
        if (text === undefined && (digest !== undefined || (dirty.has(file) && !isInGit(file))))
          throw new Error(`the earlier text of ${file} is lost`);
        return [file, text];
      }),
    );
  }

  /** Changes with the start, and whenever HEAD has moved. */
  #since(): string {
    return `${this.start?.snapshot} ${this.head?.stamp}`;
  }

  #saveTree(): Pick<Notes['start'], 'snapshot' | 'timeMs'> {
    const { state } = this.#engine;
    return { snapshot: state.snapshots.save(state.snapshot()), timeMs: Date.now() };
  }

  /** Of hooks that overlap, the first counts. */
  #begin(start: Notes['start'], head: Notes['head'], dirty: readonly string[]): void {
    this.#tables.update(() => {
      if (this.start) return;
      for (const file of dirty) this.#tables.table('dirty').set(file, true);
      this.#tables.table('head').set('', head);
      this.#tables.table('start').set('', start);
    });
  }
}
