import { Session, type Profiler } from 'node:inspector';
import { fileURLToPath } from 'node:url';
import { before, type Access } from './access.ts';

export const COVERAGE_TAKEN = {
  kind: 'blind',
  why: "takes V8's coverage for itself",
} satisfies Access;

export function pathOfScript(url: string): string {
  return url.startsWith('file:') ? fileURLToPath(url) : url;
}

/** A function's range in its script, and whether it was ever called. */
export type FunctionUse = [start: number, end: number, entered: boolean];

/** Which functions ran since `start`, from V8's own counters. The code is not instrumented. */
export class FunctionRecorder {
  /** Source that was read with `toString`. */
  readonly sources = new Set<string>();
  /** Someone else has taken or reset the counters. */
  disturbed = false;
  readonly #session = new Session();
  /** By path, then by script. Nothing stands for a script that ran before the counting began. */
  readonly #scripts = new Map<string, Map<string, Map<string, FunctionUse> | undefined>>();
  readonly #realms = new WeakSet<object>();

  constructor() {
    this.#session.connect();
    this.#session.post('Profiler.enable');
    // Counting calls turns V8's optimiser off, and a busy test would time out. Without counts, V8
    // reports each function only once, so `#add` must keep all that it was ever told.
    this.#session.post('Profiler.startPreciseCoverage', { callCount: false, detailed: false });
    before(Session.prototype, 'post', ([method], session) => {
      this.disturbed ||=
        session !== this.#session && /^Profiler\.(\w+Coverage|disable)/.test(String(method));
    });
  }

  /** Each VM context has a `Function.prototype` of its own. */
  watchSourceReads(functionPrototype: object): void {
    if (this.#realms.has(functionPrototype)) return;
    this.#realms.add(functionPrototype);
    const original = Reflect.get(functionPrototype, 'toString') as () => string;
    before(functionPrototype, 'toString', (_args, self) => {
      const source = typeof self === 'function' ? original.call(self) : '';
      if (source && !source.endsWith('[native code] }')) this.sources.add(source);
    });
  }

  /** Adds the counts since the last call, and returns the path of each script that ever ran. */
  collect(): string[] {
    this.#session.post('Profiler.takePreciseCoverage', (error, coverage) => {
      if (error) this.disturbed = true;
      else for (const script of coverage.result) this.#add(script);
    });
    return [...this.#scripts.keys()];
  }

  /** Starts afresh for code that is compiled from now on. */
  forget(): void {
    this.#scripts.clear();
    this.sources.clear();
  }

  /** Nothing, if the counts are not known to be whole. */
  usesIn(path: string): FunctionUse[] | undefined {
    const scripts = [...(this.#scripts.get(path)?.values() ?? [undefined])];
    return scripts.includes(undefined)
      ? undefined
      : scripts.flatMap((uses) => [...(uses?.values() ?? [])]);
  }

  #add({ url, scriptId, functions }: Profiler.ScriptCoverage): void {
    if (url === '' || url.startsWith('node:')) return;
    const path = pathOfScript(url);
    const scripts =
      this.#scripts.get(path) ?? new Map<string, Map<string, FunctionUse> | undefined>();
    this.#scripts.set(path, scripts);
    if (!scripts.has(scriptId)) {
      const top = functions[0]?.ranges[0];
      scripts.set(scriptId, top?.startOffset === 0 && top.count > 0 ? new Map() : undefined);
    }
    const uses = scripts.get(scriptId);
    for (const {
      functionName,
      ranges: [range],
    } of functions) {
      // Field initialisers are V8's own functions; in the source they belong to the class.
      if (!uses || !range || functionName.startsWith('<')) continue;
      const key = `${range.startOffset} ${range.endOffset}`;
      if (range.count > 0 || !uses.has(key))
        uses.set(key, [range.startOffset, range.endOffset, range.count > 0]);
    }
  }
}
