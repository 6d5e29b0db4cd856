import { wrap, type Listener } from '@affected/process/recorder/access';
import { SplitCode, type Format } from '../shape.ts';
import { isInstalled, SCRIPT } from '../source.ts';
import type { Jest, ScriptTransformer, Transformed, TransformOptions } from './api.ts';
import type { Toolchain } from './toolchain.ts';
import { TransformerReads, type Subject } from './transformer-reads.ts';

/** One file, compiled in one way. */
export interface Compiled extends Subject {
  source: string;
  options: TransformOptions;
  result?: Transformed;
  split?: SplitCode | null;
}

const subjectAt = (path: unknown): Subject => ({
  path: path as string,
  inputs: new Set(),
  isTyped: false,
});

/** Stands between Jest and the project's transformers, and keeps their results with what those rest on. */
export class Compiler {
  /** Hears of each file that Jest compiles for a sandbox. What it returns is added to the code. */
  onLoad: (compiled: Compiled) => string = () => '';
  readonly #toolchain: Toolchain;
  readonly #reads: TransformerReads;
  readonly #cache = new Map<object, Map<string, Compiled>>();
  /** By path. */
  readonly #underWay = new Map<unknown, Subject>();

  static async install(jest: Jest, toolchain: Toolchain): Promise<Compiler> {
    const sample = await jest.load('@jest/transform').createScriptTransformer({ transform: [] });
    return new Compiler(Object.getPrototypeOf(sample) as object, toolchain);
  }

  private constructor(prototype: object, toolchain: Toolchain) {
    const reads = new TransformerReads(toolchain);
    this.#toolchain = toolchain;
    this.#reads = reads;
    for (const method of ['transform', 'transformAsync']) {
      wrap(prototype, method, (call, [path, options, source], self) =>
        this.#transform(self as ScriptTransformer, method, call, {
          ...subjectAt(path),
          source: source as string,
          options: options as TransformOptions,
        }),
      );
    }
    // Called on its own for what runs outside a sandbox, such as a global set-up.
    wrap(prototype, 'transformSource', (call, [path], self) => {
      if (this.#underWay.has(path)) return call();
      const subject = subjectAt(path);
      try {
        return this.#observe(self as ScriptTransformer, subject, call);
      } finally {
        toolchain.add(subject.inputs);
      }
    });
    wrap(prototype, 'loadTransformers', async (call) => {
      reads.expectPlugins();
      await call();
      reads.loadedPlugins();
    });
    wrap(prototype, '_buildCacheKeyFromFileInfo', (call, [source, path], self) => {
      const subject = this.#underWay.get(path) ?? subjectAt(path);
      return reads.keyFor(self as ScriptTransformer, subject, source as string, call() as string);
    });
  }

  /** Says whether this process can go on, which it cannot once a transformer's settings changed. */
  refresh(hasLayoutChanged: boolean): boolean {
    const state = this.#reads.refresh(hasLayoutChanged);
    if (state === 'retyped') this.#cache.clear();
    return state !== 'stale';
  }

  /** Nothing, if the file must count byte for byte. */
  split(compiled: Compiled): SplitCode | undefined {
    const { path, result, options, isTyped } = compiled;
    if (!result || isTyped || isInstalled(path) || !SCRIPT.test(path)) return undefined;
    const format: Format = options.supportsStaticESM ? 'module' : 'commonjs';
    if (compiled.split === undefined)
      compiled.split = SplitCode.of(result.code, format, this.#toolchain.root) ?? null;
    return compiled.split ?? undefined;
  }

  #transform(
    transformer: ScriptTransformer,
    method: string,
    call: () => unknown,
    fresh: Compiled,
  ): Transformed | Promise<Transformed> {
    const files = this.#cache.getOrInsertComputed(
      transformer._config,
      () => new Map<string, Compiled>(),
    );
    const key = `${method} ${fresh.path}`;
    const known = files.get(key);
    const compiled = known?.result && known.source === fresh.source ? known : fresh;
    files.set(key, compiled);
    const suffix = this.onLoad(compiled);
    const hand = (result: unknown): Transformed => {
      compiled.result = result as Transformed;
      return { ...compiled.result, code: compiled.result.code + suffix };
    };
    const isAsync = method === 'transformAsync';
    if (compiled.result)
      return isAsync ? Promise.resolve(hand(compiled.result)) : hand(compiled.result);
    // Jest's own copy in memory goes by the file's time alone.
    transformer._cache.transformedFiles.clear();
    return isAsync
      ? this.#observeAsync(transformer, compiled, call).then(hand)
      : hand(this.#observe(transformer, compiled, call));
  }

  #observe(transformer: ScriptTransformer, subject: Subject, call: () => unknown): unknown {
    try {
      const result = this.#toolchain.during(this.#begin(transformer, subject), call);
      this.#reads.store(subject);
      return result;
    } finally {
      this.#end(transformer, subject);
    }
  }

  #observeAsync(
    transformer: ScriptTransformer,
    subject: Subject,
    call: () => unknown,
  ): Promise<unknown> {
    return this.#toolchain
      .duringAsync(this.#begin(transformer, subject), call as () => Promise<unknown>)
      .then((result) => (this.#reads.store(subject), result))
      .finally(() => this.#end(transformer, subject));
  }

  #begin(transformer: ScriptTransformer, subject: Subject): Listener {
    this.#underWay.set(subject.path, subject);
    if (!isInstalled(subject.path)) this.#reads.expectPlugins();
    return (access) => this.#reads.note(transformer, subject, access);
  }

  #end(transformer: ScriptTransformer, subject: Subject): void {
    this.#underWay.delete(subject.path);
    this.#reads.addTypes(transformer, subject);
  }
}
