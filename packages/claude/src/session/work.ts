import { digestOf, lineageOf } from '@affected/core';
import type { Selection } from '@affected/scheduler';
import type { HookCall } from '../hooks.ts';
import { Claims, type Claim } from './claims.ts';

/** The digest of no work at all. */
export const NO_WORK = digestOf([]);

/** The changes in a tree since the session began, by who made them. */
export interface Changes {
  /** What the agent answers for, with the time when it first changed each file. */
  own: Map<string, number>;
  /** What other agents and sessions answer for, or may be about to. */
  peers: Map<string, Claim | undefined>;
  /** What changed before the agent's turn began and no agent has claimed. */
  byUser: string[];
  /** What a pull, checkout or rebase brought in. */
  pulled: string[];
  /** Those of the above that changed during the turn, and that no agent has claimed as they are. */
  unclaimed: string[];
}

/** Finds out, for one event, whose work each change is. */
export class Work {
  /** Whether the event has brought changes of the agent's own. */
  isNew = false;
  /** Whether git has brought in files since the event before. */
  justPulled = false;
  readonly #call: HookCall;
  readonly #edited: readonly string[];
  readonly #isStop: boolean;
  #surveyed = false;
  /** With no noted start: the uncommitted files, or nothing if git cannot tell. */
  #uncommitted: string[] | undefined = [];

  /** `edited` are the files that the agent's edit tools, or our formatting of them, have just written. */
  constructor(call: HookCall, edited: readonly string[]) {
    this.#call = call;
    this.#edited = edited;
    this.#isStop = call.event.name === 'Stop';
  }

  /** To be called after each sweep. Only the first claims anything, as later changes can be anyone's. */
  async selection(): Promise<Omit<Selection, 'reuse'>> {
    const { engine, session, claims, caller, event, objector } = this.#call;
    const { baseline, id, agent } = session;
    const isFirst = !this.#surveyed;
    this.#surveyed = true;
    const startsLate = id !== undefined && !baseline.start;
    if (startsLate) await baseline.noteLateStart(caller.env, event.turnStartMs);
    const changedElsewhere = (): string[] =>
      event.otherRoots.flatMap((root) => new Claims(engine, root).filesOf(id));
    if (await baseline.followHead(caller.env, changedElsewhere)) this.justPulled = true;

    const looksAround = event.usedShell || this.#isStop;
    if (looksAround && !baseline.exactSnapshot)
      this.#uncommitted = await baseline.uncommitted(caller.env);
    if (isFirst) {
      const fresh = [...this.#edited, ...(looksAround ? this.changes().unclaimed : [])];
      this.isNew = fresh.length > 0;
      // A payload typed by hand must not take a real session's work from it.
      if (this.isNew && id !== undefined) claims.add(id, agent, fresh);
    }
    const files = [...this.changes().own.keys()].sort();
    if (startsLate) objector.noteStart(id, files);
    return {
      files,
      all: this.#isStop && !this.#uncommitted,
      // Nothing shows which agent wrote an ignored file.
      stale: baseline.start && !agent ? { afterMs: baseline.start.timeMs } : undefined,
    };
  }

  /** As of the last sweep. */
  changes(): Changes {
    const { engine, session, event } = this.#call;
    const { disk } = engine.state;
    const { snapshot, start } = session.baseline;
    const brought = session.table('brought');
    const claims = session.id === undefined ? undefined : this.#call.claims.byFile();
    const agents = this.#agentsAnsweredFor();
    const own = new Map(agents.flatMap((id) => [...session.table('edited', id)]));
    // They count even where the notes are lost.
    for (const file of this.#edited) own.set(file, own.get(file) ?? 0);
    const sorted: Changes = { own, peers: new Map(), byUser: [], pulled: [], unclaimed: [] };
    // Otherwise a batch will claim them, if they are this agent's.
    const takesUnclaimed =
      this.#isStop || (!session.agent && !event.sendsBatches && event.name === 'PostToolUse');

    for (const file of this.#changed()) {
      const last = claims?.get(file);
      const isOurs = last !== undefined && last.session === session.id;
      const isIntact =
        last?.digest === disk.contentOf(file) &&
        (isOurs || last.lastMs >= (start?.timeMs ?? Infinity));
      if (own.has(file) && isIntact) continue;
      if (!own.has(file) && brought.get(file)?.digest === disk.contentOf(file)) {
        sorted.pulled.push(file);
        continue;
      }
      if (isOurs && agents.includes(last.agent) && !own.has(file)) own.set(file, last.firstMs);
      const isEarly = !isIntact && this.predatesTurn(file, !snapshot?.has(file));
      if (!isIntact && !isEarly) sorted.unclaimed.push(file);
      if (own.has(file)) continue;
      if (isIntact) sorted.peers.set(file, last);
      else if (isEarly && !session.agent) sorted.byUser.push(file);
      else if (takesUnclaimed || (event.usedShell && session.id === undefined)) own.set(file, 0);
      else sorted.peers.set(file, undefined);
    }
    return sorted;
  }

  /** The files that are worth naming: not those that came and went during the session. */
  lasting(files: readonly string[]): string[] {
    const { engine, session } = this.#call;
    const { exactSnapshot } = session.baseline;
    const brought = session.table('brought');
    return files.filter(
      (file) =>
        exactSnapshot?.has(file) !== false ||
        brought.has(file) ||
        engine.state.disk.typeOf(file) !== 'absent',
    );
  }

  /** Whether a file, in the tree or not, was last written before the agent's turn began. */
  predatesTurn(file: string, isMoved = false): boolean {
    const { engine, event } = this.#call;
    const { disk } = engine.state;
    if (event.turnStartMs === undefined) return false;
    // Only its folders show when a file went, or came with a folder that was moved.
    const paths = isMoved || disk.typeOf(file) === 'absent' ? lineageOf(file).slice(0, -1) : [file];
    const timeMs = Math.max(...paths.map((path) => disk.writtenAtMs(path)));
    return (timeMs || disk.writtenAtMs('.')) < event.turnStartMs;
  }

  /** Whether the session has changed nothing since then, whatever the user did to these files of its. */
  isIdleSince(timeMs: number, files: readonly string[]): boolean {
    const { claims, session, event } = this.#call;
    return (
      event.turnStartMs !== undefined &&
      files.every((file) => this.predatesTurn(file)) &&
      claims.filesOf(session.id, timeMs).length === 0
    );
  }

  /** A digest of how these files differ from the start. */
  digest({ files, all }: Pick<Selection, 'files' | 'all'>): string {
    const { engine, session } = this.#call;
    const { disk, tree, outputs } = engine.state;
    const { baseline } = session;
    const before = baseline.exactSnapshot;
    const differs = (file: string): boolean =>
      before?.get(file) !== disk.contentOf(file) || baseline.differsFromPull(file);
    return digestOf(
      [...new Set(all ? tree.files : files)]
        .filter((file) => differs(file) && !outputs.explains(file))
        .map((file) => [file, disk.contentOf(file)]),
    );
  }

  /** At Stop the main agent answers for its subagents too, unless they are still at work. */
  #agentsAnsweredFor(): string[] {
    const { session, event } = this.#call;
    const subagents = [...(this.#isStop ? session.table('agents') : [])].flatMap(([id, notes]) =>
      id !== session.agent && (notes.isDone || !event.hasBackgroundTasks) ? [id] : [],
    );
    return [...subagents, session.agent];
  }

  #changed(): string[] {
    const { engine, session, claims } = this.#call;
    const { tree, disk, outputs } = engine.state;
    const { baseline } = session;
    const beforeLateStart = (): string[] =>
      [
        ...(this.#uncommitted ?? []),
        ...session.table('committed').keys(),
        ...claims.filesOf(session.id),
      ].filter((file) => tree.files.has(file) || disk.typeOf(file) === 'absent');
    const files = baseline.exactSnapshot
      ? baseline.changed()
      : [...new Set([...baseline.changed(), ...beforeLateStart()])];
    return files.filter((file) => !outputs.explains(file));
  }
}
