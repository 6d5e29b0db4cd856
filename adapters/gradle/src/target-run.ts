import { unverified, type Ending } from '@affected/core';
import type { TaskEvent, TestEvent } from './protocol.ts';
import type { Sources } from './sources.ts';
import type { TestTarget } from './targets.ts';
import type { Target } from './task-graph.ts';
import { endingOfCases } from './test-failures.ts';
import type { Part } from './units.ts';

/** Each costs a walk over the compiled classes. */
const ORDERED_FILES = 50;
const PASSED: Ending = { status: 'passed', failures: [] };

/** What one Gradle task reports, sorted by the test file that it belongs to. */
export class TargetRun {
  readonly target: Target | TestTarget;
  readonly parts: readonly Part[];
  /** Whose class began last. */
  latest: Part | undefined;
  readonly #skipped: string[];
  readonly #owners = new Map<string, Part | undefined>();
  /** Answers for the classes that no test file is known to hold. They always run. */
  readonly #carrier: Part;
  readonly #sources: Sources;
  readonly #heardOf = new Set<Part>();
  readonly #failed = new Map<Part, TestEvent[]>();
  readonly #traces = new Set<string>();

  /** `parts` are in the order to run them in. `all` are the target's, asked for or not. */
  constructor(parts: readonly [Part, ...Part[]], all: readonly Part[], sources: Sources) {
    this.target = parts[0].target;
    this.parts = parts;
    this.#sources = sources;
    const asked = new Set(parts);
    this.#carrier = all.find((part) => asked.has(part)) ?? parts[0];
    for (const name of all.flatMap(classesOf)) this.#owners.set(name, undefined);
    for (const part of parts) for (const name of classesOf(part)) this.#owners.set(name, part);
    this.#skipped = [...this.#owners].flatMap(([name, part]) => (part ? [] : [name]));
  }

  /** Whether all of its tests were asked for. */
  get isWhole(): boolean {
    return this.#skipped.length === 0;
  }

  /** What jvm/run.gradle is told. */
  request(plainOrder: boolean): { skip: string[]; first: string[][] } {
    const asPaths = (names: string[]): string[] => names.map((name) => name.replaceAll('.', '/'));
    const first = plainOrder ? [] : this.parts.slice(0, ORDERED_FILES).map(classesOf);
    return {
      skip: asPaths(this.#skipped),
      first: first.filter((names) => names.length > 0).map(asPaths),
    };
  }

  /** Returns the part that the event is about, unless that was not asked for. */
  hear(event: TestEvent): Part | undefined {
    const name = event.outermost.replace(/\$.*/, '');
    const part = this.#owners.has(name) ? this.#owners.get(name) : this.#carrier;
    if (!part) return undefined;
    if (event.outcome === 'started') this.latest = part;
    if (event.level === 'case' || (event.level === 'class' && event.outcome === 'skipped'))
      this.#heardOf.add(part);
    // Gradle hands a group the failures of its cases once more.
    const isEcho = event.level !== 'case' && event.traces.every((one) => this.#traces.has(one));
    if (event.traces.length > 0 && !isEcho) this.#failed.getOrInsert(part, []).push(event);
    for (const trace of event.traces) this.#traces.add(trace);
    return part;
  }

  failureOf(part: Part): Ending | undefined {
    const cases = this.#failed.get(part);
    return cases && endingOfCases(cases, part.test?.file, this.#sources);
  }

  /** How a part ended, given that the Gradle task ran to its end or had nothing to do. */
  endingOf(part: Part, { skipped }: TaskEvent): Ending {
    const { target } = this;
    if (!('testRoots' in target)) return PASSED;
    if (this.#heardOf.has(part) || this.#failed.has(part)) return this.failureOf(part) ?? PASSED;
    if (skipped === 'SKIPPED') return excluded(`the build turns ${target.path} off`);
    if (part.test?.hasTestMethods && !target.isFiltered)
      return unverified(
        `${target.path} found no test in it; is it written for that task's framework?`,
      );
    if (target.isFiltered && this.#heardOf.size === 0 && this.isWhole)
      return unverified(`the filter of ${target.path} matches no test`);
    return excluded(`${target.path} runs no test in it`);
  }
}

function classesOf({ test }: Part): string[] {
  return test?.classes ?? [];
}

function excluded(note: string): Ending {
  return { status: 'excluded', failures: [], note };
}
