import { digest } from '@affected/core';
import type { Engine } from '@affected/scheduler';
import type { Comparison } from '../blame/findings.ts';
import { Baseline } from './baseline.ts';
import { Tables, type Table } from './tables.ts';
import { NOTES, type AgentNotes, type Notes } from './notes.ts';

const KEPT_IN_MEMORY = 8;
const OF_EACH_AGENT = ['edited', 'unformatted', 'unfixed', 'told', 'excused'] as const;

/** What the agents of one session share. */
interface Shared {
  tables: Tables<Notes>;
  baseline: Baseline;
  /** The latest for each agent and task. */
  comparisons: Map<string, Comparison>;
}

/** The sessions of one root. The latest stay in memory. */
export class Sessions {
  readonly #engine: Engine;
  readonly #recent = new Map<string, Shared>();

  constructor(engine: Engine) {
    this.#engine = engine;
  }

  open(id: string | undefined, agent = ''): Session {
    const key = `${this.#engine.root}\0${id ?? ''}`;
    const shared = this.#recent.get(key) ?? this.#load(key);
    this.#recent.delete(key);
    this.#recent.set(key, shared);
    for (const old of [...this.#recent.keys()].slice(0, -KEPT_IN_MEMORY)) this.#recent.delete(old);
    shared.tables.refresh();
    return new Session(shared, id, agent);
  }

  #load(key: string): Shared {
    const tables = new Tables<Notes>(this.#engine.store, 'sessions', key, NOTES);
    return { tables, baseline: new Baseline(this.#engine, tables), comparisons: new Map() };
  }
}

/** What is known of one Claude session in one root, as one agent sees it. It outlives the daemon. */
export class Session {
  readonly id: string | undefined;
  /** Empty for the main agent. */
  readonly agent: string;
  readonly baseline: Baseline;
  readonly comparisons: Shared['comparisons'];
  readonly #tables: Tables<Notes>;

  constructor({ tables, baseline, comparisons }: Shared, id: string | undefined, agent: string) {
    this.id = id;
    this.agent = agent;
    this.baseline = baseline;
    this.comparisons = comparisons;
    this.#tables = tables;
  }

  get agentNotes(): Readonly<AgentNotes> {
    return this.table('agents').get(this.agent) ?? { sent: [], isDone: false };
  }

  /** The session's table or, of the kinds that each agent has, the agent's. */
  table<Kind extends keyof Notes>(kind: Kind, agent = this.agent): Table<Notes[Kind]> {
    return this.#tables.table(kind, OF_EACH_AGENT.some((own) => own === kind) ? agent : '');
  }

  /** Every change to the agent's notes or to a table is made in here. */
  update<T>(change: (agent: AgentNotes) => T): T {
    return this.#tables.update(() => {
      const agent = { ...this.agentNotes };
      const result = change(agent);
      this.table('agents').set(this.agent, agent);
      return result;
    });
  }

  /** Whether this is the first time that the audience hears of the subject. Part of an `update`. */
  isFirstMention(subject: string): boolean {
    const [mentioned, id] = [this.table('mentioned'), digest(subject)];
    return !mentioned.has(id) && Boolean(mentioned.set(id, true));
  }

  forget(): void {
    this.#tables.forget();
  }

  forgetAllButStart(): void {
    this.#tables.update(() => {
      for (const agent of this.table('agents').drain())
        for (const kind of OF_EACH_AGENT) this.table(kind, agent).drain();
      this.table('mentioned').drain();
    });
  }
}
