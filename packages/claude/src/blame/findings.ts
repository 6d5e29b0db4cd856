import { digestOf, type Failure } from '@affected/core';
import { identityOf, type TaskFailure } from '@affected/report';
import type { Plan, Step } from '@affected/scheduler';
import { pathsConcerning } from '@affected/workspace';
import type { HookCall } from '../hooks.ts';
import { filesBehind, latestFootprints } from './causes.ts';
import { unpaired } from './known-failures.ts';
import { formerNames, type Texts } from './renames.ts';

type Read = (file: string) => string | undefined;

/** A finding with the text of its line. */
type Quoted<Finding extends Failure = Failure> = Finding & { quote: string | undefined };

/** What a linter or type checker found before the agent's changes. It outlasts the hook that started it. */
export interface Comparison {
  /** A digest of all that it rests on. */
  id: string;
  done: Promise<void>;
  /** `unknown` if the earlier texts are lost, or the tool could not check them. */
  before?: Quoted[] | 'unknown';
}

/** Finds out what tasks would have found without these changed files. */
export class Comparer {
  readonly #call: HookCall;
  readonly #project: Plan['project'];
  readonly #changed: ReadonlySet<string>;
  readonly #gone: string[];
  /** Digests of what all comparisons rest on, and of what those of whole modules do. */
  readonly #ids: { base: string; whole: string };
  #all: Promise<{ texts: Texts; renamed: Map<string, string> }> | undefined;

  constructor(call: HookCall, { project }: Plan, changed: readonly string[]) {
    const { start, head } = call.session.baseline;
    this.#call = call;
    this.#project = project;
    this.#changed = new Set(changed);
    this.#gone = changed.filter((file) => !project.view.exists(file));
    this.#ids = {
      base: digestOf([start?.timeMs ?? call.calledAtMs, head?.entry, this.#gone]),
      whole: digestOf([changed, project.generation]),
    };
  }

  comparisonOf(step: Step): Comparison {
    const { task, key } = step;
    const { session, engine, oneAtATime } = this.#call;
    const used = task.isLocal ? this.#changesUsedBy(step) : undefined;
    const inputs = used && [used, task.uses.map((file) => engine.state.disk.contentOf(file))];
    const id = digestOf([this.#ids.base, task.definition, inputs ?? this.#ids.whole]);
    const name = `${session.agent} ${key}`;
    const known = session.comparisons.get(name);
    if (known?.id === id) return known;

    const comparison: Comparison = {
      id,
      done: oneAtATime(() => this.#compare(step, used))
        .catch(() => undefined)
        .then((before) => void (comparison.before = before ?? 'unknown')),
    };
    session.comparisons.set(name, comparison);
    return comparison;
  }

  #changesUsedBy({ task, key }: Step): string[] {
    const changed = this.#changed;
    const footprints = latestFootprints(key, this.#call.engine.state.records);
    const used = new Set([
      ...(task.file !== undefined && changed.has(task.file) ? [task.file] : []),
      ...task.uses.flatMap((pattern) => pathsConcerning(`glob:${pattern}`, changed)),
      ...footprints.flatMap((one) => (one.blind ? [...changed] : filesBehind(one, changed))),
    ]);
    return [...used].sort();
  }

  async #compare({ task, suite }: Step, used: string[] | undefined): Promise<Quoted[] | undefined> {
    const { file: subject = '' } = task;
    const own = used && (await this.#earlierTexts(used));
    const isNewIn = (texts: Texts): boolean =>
      texts.has(subject) && texts.get(subject) === undefined;
    // Only the other changes can show that a new file was moved here.
    const { texts, renamed } =
      own && !(isNewIn(own) && this.#gone.length > 0)
        ? { texts: own, renamed: new Map<string, string>() }
        : await (this.#all ??= this.#withRenames([...this.#changed]));
    const former = renamed.get(subject);
    if (isNewIn(texts) && former === undefined) return [];

    const asked = former === undefined ? task : { ...task, file: former };
    const found = await suite.findingsBefore?.(asked, texts, this.#project.contextOf(task.module));
    const present = new Map([...renamed].map(([file, name]) => [name, file]));
    const read: Read = (file) =>
      texts.has(file) ? texts.get(file) : this.#project.view.read(file);
    return (
      found &&
      quoted(found, asked.file, read).map((one) => ({
        ...one,
        file: present.get(one.file ?? '') ?? one.file,
      }))
    );
  }

  async #withRenames(files: string[]): Promise<{ texts: Texts; renamed: Map<string, string> }> {
    const texts = await this.#earlierTexts(files);
    return { texts, renamed: formerNames(texts, (file) => this.#project.view.read(file)) };
  }

  #earlierTexts(files: readonly string[]): Promise<Texts> {
    const { session, caller } = this.#call;
    const textual = files.filter((file) => !this.#project.view.read(file)?.includes('\0'));
    return session.baseline.earlierTexts(textual, caller.env);
  }
}

/**
 * The findings that were not there before, by file, rule and message. Where one has come again,
 * those on lines whose text is unchanged are taken for the old ones.
 */
export function newFindings(
  findings: readonly TaskFailure[],
  earlier: readonly Quoted[],
  read: Read,
): TaskFailure[] {
  const task = findings[0]?.task;
  if (!task) return [];
  const now = quoted(findings, task.file, read);
  const before = earlier.map((finding) => ({ ...finding, task }));
  const keyOf = (one: Quoted<TaskFailure>): string => `${identityOf(one)} ${one.quote}`;
  const moved = unpaired(before, now.map(keyOf), keyOf);
  return unpaired(unpaired(now, before.map(keyOf), keyOf), moved.map(identityOf), identityOf);
}

function quoted<Finding extends Failure>(
  findings: readonly Finding[],
  tasksFile: string | undefined,
  read: Read,
): Quoted<Finding>[] {
  const lines = new Map<string, string[] | undefined>();
  return findings.map((finding) => {
    const { file = tasksFile ?? '', line = 0 } = finding;
    if (!lines.has(file)) lines.set(file, read(file)?.split('\n'));
    return { ...finding, quote: lines.get(file)?.[line - 1]?.trim() };
  });
}
