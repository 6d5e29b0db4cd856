import { randomUUID } from 'node:crypto';
import { digestOf, nameOf, pathInputs, relativeTo, type Input } from '@affected/core';
import { wrap, type Listener } from '@affected/process/recorder/access';
import type { Disk } from '@affected/workspace/disk';
import { rivalsOf } from '../hosted/inputs.ts';
import { unrecordedDisk, watch } from '../hosted/watch.ts';
import { SplitCode, type Format } from '../shape.ts';
import { isInstalled, isSource, SCRIPT } from '../source.ts';
import type { Jest, ScriptTransformer, Transformed, TransformOptions } from './api.ts';
import { ignore, type Toolchain } from './toolchain.ts';
import { isTsJest, TypeInputs } from './type-inputs.ts';

/** What makes Babel read other files: a macro, `preval`, `codegen` or `react-native-dotenv`. */
const READS_AT_COMPILE_TIME = /[./]macro(\.c?js)?['"]|['"]@env['"]|\/[/*] *@(preval|codegen)\b/;

/** One file, compiled in one way. */
export interface Compiled {
  path: string;
  source: string;
  options: TransformOptions;
  /** What the transformer looked at for this file. */
  inputs: Set<Input>;
  /** Set if its types were checked, so that all of its bytes count. */
  isTyped: boolean;
  result?: Transformed;
  split?: SplitCode | null;
}

/** Stands between Jest and the project's transformers, to learn what each result rests on. */
export class Compiler {
  /** Hears of each file that Jest compiles for a sandbox. What it returns is added to the code. */
  onLoad: (compiled: Compiled) => string = () => '';
  readonly #toolchain: Toolchain;
  /** All that transformers have read. */
  readonly #disk: Disk;
  readonly #types = new TypeInputs();
  readonly #typeFiles = new Set<string>();
  readonly #cache = new Map<object, Map<string, Compiled>>();
  /** The project's own transformers and plugins. */
  readonly #plugins = new Set<string>();
  #requiredBefore: Set<string> | undefined;
  #depth = 0;

  static async install(jest: Jest, toolchain: Toolchain): Promise<Compiler> {
    const sample = await jest.load('@jest/transform').createScriptTransformer({ transform: [] });
    return new Compiler(Object.getPrototypeOf(sample) as object, toolchain);
  }

  private constructor(prototype: object, toolchain: Toolchain) {
    this.#toolchain = toolchain;
    this.#disk = unrecordedDisk(toolchain.root);
    for (const method of ['transform', 'transformAsync']) {
      wrap(prototype, method, (call, [path, options, source], self) =>
        this.#transform(self as ScriptTransformer, method, call, {
          path: path as string,
          source: source as string,
          options: options as TransformOptions,
          inputs: new Set(),
          isTyped: false,
        }),
      );
    }
    // Called on its own for what runs outside a sandbox, such as a global set-up.
    wrap(prototype, 'transformSource', (call, [path], self) => {
      if (this.#depth > 0) return call();
      const own = { path: path as string, inputs: new Set<Input>(), isTyped: false };
      try {
        return this.#observe(self as ScriptTransformer, own, call);
      } finally {
        toolchain.add(own.inputs);
      }
    });
    wrap(prototype, 'loadTransformers', async (call) => {
      this.#requiredBefore = new Set(toolchain.required());
      await call();
      this.#notePlugins();
    });
    // Jest's cache on disk knows neither a plugin's code nor all that types rest on.
    wrap(prototype, '_buildCacheKeyFromFileInfo', (call, [source, path], self) => {
      this.#notePlugins();
      // A stored result would be stale, or hide what it was made from.
      if (!isInstalled(path as string) && READS_AT_COMPILE_TIME.test(source as string))
        return randomUUID();
      const files = [
        ...this.#plugins,
        ...(this.#typesOf(self as ScriptTransformer, path as string) ?? []),
      ];
      const contents = files.sort().map((file) => this.#disk.contentOf(this.#relative(file)));
      return contents.length > 0 ? digestOf([call(), contents]) : call();
    });
  }

  /** Says whether this process can go on, which it cannot once a transformer's settings changed. */
  refresh(hasLayoutChanged: boolean): boolean {
    const changed = this.#disk.sweep();
    if (this.#typeFiles.size > 0 && (changed.length > 0 || hasLayoutChanged)) {
      this.#types.forget();
      this.#cache.clear();
    }
    return changed.every((path) => this.#typeFiles.has(path));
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
    const files = this.#cache.get(transformer._config) ?? new Map<string, Compiled>();
    this.#cache.set(transformer._config, files);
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
    this.#depth += 1;
    try {
      return this.#toolchain.during(this.#listenerFor(transformer, subject), call);
    } finally {
      this.#depth -= 1;
      this.#addTypes(transformer, subject);
    }
  }

  async #observeAsync(
    transformer: ScriptTransformer,
    subject: Subject,
    call: () => unknown,
  ): Promise<unknown> {
    const listener = this.#listenerFor(transformer, subject);
    try {
      return await this.#toolchain.duringAsync(listener, call as () => Promise<unknown>);
    } finally {
      this.#addTypes(transformer, subject);
    }
  }

  #listenerFor(transformer: ScriptTransformer, { path, inputs }: Subject): Listener {
    const toolchain = this.#toolchain;
    const isTs = isTsJest(transformer._getTransformer(path)?.transformer);
    if (!isInstalled(path)) this.#requiredBefore ??= new Set(toolchain.required());
    return (access) => {
      if (access.kind === 'env') return toolchain.share(access);
      if (access.kind === 'blind' || access.kind === 'write') return;
      if (access.path === path || !toolchain.isProjects(access.path)) return;
      const file = this.#relative(access.path);
      const input: Input = `${access.kind}:${file}`;
      if (isTs && !/(\.json|rc|\.config\.\w+)$/.test(file)) {
        // It reads the whole project, of which `#addTypes` picks what matters.
        if (access.kind === 'file' && isSource(file)) this.#watchTypes(file);
        return;
      }
      const type = this.#disk.typeOf(file);
      // A transformer reads its settings once, and looks for nearer ones for every file.
      if (type === 'file' && nameOf(file) !== 'package.json') toolchain.add([input]);
      else if (type !== 'folder' || access.kind === 'dir') {
        inputs.add(input);
        watch(this.#disk, input);
      }
    };
  }

  #typesOf(transformer: ScriptTransformer, path: string): string[] | undefined {
    const found = transformer._getTransformer(path)?.transformer;
    if (isInstalled(path)) return undefined;
    const files = this.#toolchain.during(ignore, () => this.#types.of(path, found));
    for (const file of files ?? []) this.#watchTypes(this.#relative(file));
    return files;
  }

  #addTypes(transformer: ScriptTransformer, subject: Subject): void {
    for (const path of this.#typesOf(transformer, subject.path) ?? []) {
      const inputs = [
        ...pathInputs('file', path, this.#toolchain.root),
        ...rivalsOf(this.#relative(path)),
      ];
      for (const input of inputs) subject.inputs.add(input);
      subject.isTyped = true;
    }
  }

  #watchTypes(file: string): void {
    this.#typeFiles.add(file);
    this.#disk.contentOf(file);
  }

  #notePlugins(): void {
    const before = this.#requiredBefore;
    this.#requiredBefore = undefined;
    for (const path of before ? this.#toolchain.required() : [])
      if (!before?.has(path) && isSource(path)) this.#plugins.add(path);
  }

  #relative(path: string): string {
    return relativeTo(this.#toolchain.root, path);
  }
}

type Subject = Pick<Compiled, 'path' | 'inputs' | 'isTyped'>;
