import { randomUUID } from 'node:crypto';
import {
  digestOf,
  nameOf,
  pathInputs,
  relativeTo,
  type Env,
  type Fact,
  type Input,
} from '@affected/core';
import type { Access } from '@affected/process/recorder/access';
import { unrecorded } from '@affected/process/recorder/index';
import type { Disk } from '@affected/workspace/disk';
import { Observer } from '@affected/workspace/observer';
import { rivalsOf } from '../hosted/inputs.ts';
import { unrecordedDisk } from '../hosted/watch.ts';
import { isInstalled, isSource } from '../source.ts';
import type { ScriptTransformer } from './api.ts';
import { CacheNote } from './stored-reads.ts';
import { ignore, type Toolchain } from './toolchain.ts';
import { isTsJest, TypeInputs } from './type-inputs.ts';

/** What makes Babel run code of the project's: a macro, `preval`, `codegen` or `react-native-dotenv`. */
const RUNS_AT_COMPILE_TIME = /[./]macro(\.c?js)?['"]|['"]@env['"]|\/[/*] *@(preval|codegen)\b/;
const SETTINGS = /(\.json|rc|\.config\.\w+)$/;

/** A file that is being compiled. */
export interface Subject {
  path: string;
  /** What the transformer looked at for this file. */
  inputs: Set<Input>;
  /** Set if its types were checked, so that all of its bytes count. */
  isTyped: boolean;
}

/** What the results of the project's transformers rest on, besides the file that they were given. */
export class TransformerReads {
  readonly #toolchain: Toolchain;
  readonly #disk: Disk;
  readonly #observer: Observer;
  /** What a transformer may hold a copy of, with the digest that it had. */
  readonly #held = new Map<Input, string>();
  /** Those that it reads once, for all files. */
  readonly #shared = new Set<Input>();
  readonly #types = new TypeInputs();
  /** The project's own transformers and plugins. */
  readonly #plugins = new Set<string>();
  /** By path, for results that Jest's cache did not have. `known` is what is read even when it has. */
  readonly #unstored = new Map<string, { note: CacheNote; known: Set<Input> }>();
  #requiredBefore: Set<string> | undefined;

  constructor(toolchain: Toolchain) {
    this.#toolchain = toolchain;
    this.#disk = unrecordedDisk(toolchain.root);
    this.#observer = new Observer(this.#disk, () => []);
  }

  /** `stale`: only a new process can go on. `retyped`: all that was compiled must be forgotten. */
  refresh(hasLayoutChanged: boolean): 'stale' | 'retyped' | 'fresh' {
    const hasChanged = this.#disk.sweep().length > 0;
    if (hasChanged && !this.#hold([...this.#held])) return 'stale';
    return (hasChanged || hasLayoutChanged) && this.#types.forget() ? 'retyped' : 'fresh';
  }

  /** From now until the next key, what Node.js loads of the project is a plugin. */
  expectPlugins(): void {
    this.#requiredBefore ??= new Set(this.#toolchain.required());
  }

  note(transformer: ScriptTransformer, { path, inputs }: Subject, access: Access): void {
    const toolchain = this.#toolchain;
    if (access.kind === 'env') {
      toolchain.share(access);
      if (toolchain.shared.has(`env:${access.name}`)) this.#shared.add(`env:${access.name}`);
      return;
    }
    if (access.kind === 'blind' || access.kind === 'write') return;
    if (access.path === path || !toolchain.isProjects(access.path)) return;
    const file = relativeTo(toolchain.root, access.path);
    if (!SETTINGS.test(file) && isTsJest(transformer._getTransformer(path)?.transformer)) {
      // It reads the whole project, of which `addTypes` picks what matters.
      if (access.kind === 'file' && isSource(file)) this.#disk.contentOf(file);
      return;
    }
    // A plugin that resolves imports only asks whether each file is there.
    const kind = 'isStat' in access && !SETTINGS.test(file) ? 'exists' : access.kind;
    const input: Input = `${kind}:${file}`;
    const type = this.#disk.typeOf(file);
    // A transformer reads its settings or lists a folder once, and looks for nearer settings for every file.
    const isRead = type === 'file' && kind === 'file' && nameOf(file) !== 'package.json';
    if (isRead || kind === 'dir' || kind === 'glob') this.#share(input);
    else if (type !== 'folder') inputs.add(this.#factOf(input)[0]);
  }

  /** The key for Jest's cache on disk. Its own knows no plugin's code or reads, nor all that types rest on. */
  keyFor(transformer: ScriptTransformer, subject: Subject, source: string, given: string): string {
    const { path, inputs } = subject;
    const code = [...this.loadedPlugins(), ...this.#typesOf(transformer, path)].sort();
    const contents = code.map((file) =>
      this.#disk.contentOf(relativeTo(this.#toolchain.root, file)),
    );
    if (isInstalled(path)) return contents.length > 0 ? digestOf([given, contents]) : given;
    if (RUNS_AT_COMPILE_TIME.test(source)) return randomUUID();

    this.#unstored.delete(path);
    const note = new CacheNote(transformer._config.cacheDirectory, [path, given, contents]);
    const stored = note.read();
    if (!stored || !this.#hold([...stored.own, ...stored.shared])) {
      this.#unstored.set(path, { note, known: new Set(inputs) });
      return note.freshKey;
    }
    for (const [input] of stored.own) inputs.add(this.#factOf(input)[0]);
    for (const [input] of stored.shared) this.#share(input);
    return stored.key;
  }

  /** After a file was compiled. One that failed may not have read all that it would. */
  store(subject: Subject): void {
    const unstored = this.#unstored.get(subject.path);
    this.#unstored.delete(subject.path);
    unstored?.note.write(
      [...subject.inputs]
        .filter((input) => !unstored.known.has(input))
        .map((input) => this.#factOf(input)),
      [...this.#shared].map((input) => this.#factOf(input)),
    );
  }

  addTypes(transformer: ScriptTransformer, subject: Subject): void {
    const { root } = this.#toolchain;
    for (const path of this.#typesOf(transformer, subject.path)) {
      const inputs = [...pathInputs('file', path, root), ...rivalsOf(relativeTo(root, path))];
      for (const input of inputs) subject.inputs.add(input);
      subject.isTyped = true;
    }
  }

  #share(input: Input): void {
    this.#shared.add(this.#factOf(input)[0]);
    this.#toolchain.add([input]);
  }

  /** Its first digest, which is watched from then on. */
  #factOf(input: Input): Fact {
    return [input, this.#held.getOrInsertComputed(input, () => this.#digestOf(input))];
  }

  #hold(facts: readonly Fact[]): boolean {
    return facts.every(([input, digest]) => this.#digestOf(input) === digest);
  }

  #digestOf(input: Input): string {
    return unrecorded(() => this.#observer.digest(input, process.env as Env));
  }

  #typesOf(transformer: ScriptTransformer, path: string): string[] {
    const found = isInstalled(path) ? undefined : transformer._getTransformer(path)?.transformer;
    return this.#toolchain.during(ignore, () => this.#types.of(path, found)) ?? [];
  }

  loadedPlugins(): Set<string> {
    const before = this.#requiredBefore;
    this.#requiredBefore = undefined;
    for (const path of before ? this.#toolchain.required() : []) {
      if (before?.has(path) || !isSource(path)) continue;
      this.#plugins.add(path);
      this.#factOf(`file:${relativeTo(this.#toolchain.root, path)}`);
    }
    return this.#plugins;
  }
}
