// Part of the thin client: it loads no library.
import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { attempt } from '@affected/core/errors';
import { runtimeDir, shortName } from '@affected/daemon/address';

/** The main agent's id is empty. */
type Entry =
  | [kind: 'batches']
  | [kind: 'turn', agent: string, startMs: number]
  | [kind: 'root', agent: string, root: string];
type EntryOf<Kind> = Extract<Entry, { 0: Kind }>;

/**
 * What the client remembers of a session, across roots and without a daemon. Hooks overlap, so it
 * is only ever appended to. It grows by a line with each prompt, and those lines are not parsed.
 */
export class Journal {
  readonly #path: string | undefined;
  #text: string;

  constructor(session: string | undefined) {
    const dir = session && runtimeDir();
    const path = dir && join(dir, `${shortName(session)}.session`);
    this.#path = path;
    this.#text = (path && attempt(() => readFileSync(path, 'utf8'))) ?? '';
  }

  get sendsBatches(): boolean {
    return this.#text.includes(lineOf(['batches']));
  }

  turnStartOf(agent = ''): number | undefined {
    const start = this.#text.lastIndexOf(lineOf(['turn', agent]).slice(0, -1));
    return start < 0 ? undefined : this.#entryAt(start + 1, 'turn')?.[2];
  }

  /** The roots that a subagent touched or, for the main agent, that any did. Some may be gone. */
  rootsOf(agent?: string): string[] {
    const roots = [...this.#text.matchAll(/^\["root",/gm)]
      .map(({ index }) => this.#entryAt(index, 'root'))
      .flatMap((entry) => (entry && (!agent || entry[1] === agent) ? [entry[2]] : []));
    return [...new Set(roots)];
  }

  add(entry: Entry): void {
    const [line, path] = [lineOf(entry), this.#path];
    if (this.#text.includes(line)) return;
    this.#text += line;
    // A sandbox may forbid it. This event can be answered all the same.
    if (path) attempt(() => appendFileSync(path, line));
  }

  /** Nothing if a full disk has cut the line short. */
  #entryAt<Kind extends Entry[0]>(start: number, kind: Kind): EntryOf<Kind> | undefined {
    const [line = ''] = this.#text.slice(start).split('\n', 1);
    const entry = attempt(() => JSON.parse(line) as Entry);
    return entry?.[0] === kind ? (entry as EntryOf<Kind>) : undefined;
  }
}

function lineOf(fields: readonly unknown[]): string {
  return `\n${JSON.stringify(fields)}`;
}
