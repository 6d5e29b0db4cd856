import {
  childOf,
  digest,
  digestOf,
  folderOf,
  isWithin,
  nameOf,
  parentOf,
  perObject,
  splitInput,
  stemOf,
  type Env,
  type Input,
} from '@affected/core';
import picomatch from 'picomatch';
import type { Disk, Mark } from './disk.ts';

const digestsIn = perObject<Env, Map<Input, string>>(() => new Map());

/** Gives each kind of input its present digest, and tells which paths stand behind it. */
export class Observer {
  readonly #disk: Disk;
  readonly #named: (stem: string) => string[];
  readonly #digests = new Map<Input, string>();
  readonly #globsWith = new Map<string, Set<Input>>();
  #generation = -1;

  constructor(disk: Disk, named: (stem: string) => string[]) {
    this.#disk = disk;
    this.#named = named;
  }

  digest(input: Input, env: Env): string {
    if (this.#generation !== this.#disk.generation) this.#forgetOutdated();
    return this.#digests.get(input) ?? this.#learn(input, env);
  }

  /** The paths to sweep before the input's digest can be trusted. */
  pathsBehind(input: Input): string[] {
    const [kind, subject] = splitInput(input);
    if (kind === 'env') return [];
    if (kind === 'stem') return [parentOf(subject)];
    if (kind === 'named') return this.#named(subject);
    return kind === 'glob' ? this.#matches(subject) : [subject];
  }

  /** The paths through which the input was touched since the mark. */
  touchedSince(input: Input, mark: Mark): string[] {
    const [kind, subject] = splitInput(input);
    const paths = kind === 'stem' ? this.#withStem(subject) : this.pathsBehind(input);
    const readsContent = (path: string): boolean =>
      kind === 'dir' ||
      ((kind === 'file' || kind === 'glob') && this.#disk.typeOf(path) !== 'folder');
    return paths.filter((path) =>
      readsContent(path)
        ? this.#disk.touchedSince(path, mark)
        : this.#disk.cameOrWentSince(path, mark),
    );
  }

  #learn(input: Input, env: Env): string {
    const observe = (): string => this.#observe(input, env);
    if (input.startsWith('env:')) return digestsIn(env).getOrInsertComputed(input, observe);
    // The tree's names catch up with the disk's only after the sweep.
    return input.startsWith('named:')
      ? observe()
      : this.#digests.getOrInsertComputed(input, observe);
  }

  #forgetOutdated(): void {
    const rewritten = this.#disk.rewrittenAfter(this.#generation);
    this.#generation = this.#disk.generation;
    if (!rewritten) for (const known of [this.#digests, this.#globsWith]) known.clear();
    for (const path of rewritten ?? []) {
      this.#digests.delete(`file:${path}`);
      for (const glob of this.#globsWith.get(path) ?? []) this.#digests.delete(glob);
    }
  }

  #observe(input: Input, env: Env): string {
    const [kind, subject] = splitInput(input);
    switch (kind) {
      case 'file':
        return this.#disk.contentOf(subject);
      case 'exists':
        return this.#disk.typeOf(subject);
      case 'dir':
        return digestOf([this.#disk.typeOf(subject), this.#disk.listingOf(subject).names]);
      case 'stem':
        return this.#withStem(subject)
          .map((path) => path.slice(subject.length) || '/')
          .join();
      case 'named':
        return digestOf(this.#named(subject));
      case 'glob': {
        const paths = this.#matches(subject);
        for (const path of paths)
          this.#globsWith.getOrInsertComputed(path, () => new Set()).add(input);
        return digestOf(paths.map((path) => [path, this.#disk.contentOf(path)]));
      }
      case 'env':
        if (!subject.endsWith('*'))
          return Object.hasOwn(env, subject) ? digest(`${subject}=${env[subject]}`) : '';
        return digestOf(
          Object.entries(env).filter(([name]) => name.startsWith(subject.slice(0, -1))),
        );
    }
  }

  #withStem(path: string): string[] {
    const [dir, stem] = [parentOf(path), nameOf(path)];
    return this.#disk
      .listingOf(dir)
      .names.filter((name) => name.startsWith(stem) && (name === stem || stemOf(name) === stem))
      .map((name) => childOf(dir, name));
  }

  /** Walks the disk's listings, so that ignored files match too and a new match is noticed. */
  #matches(pattern: string): string[] {
    const filesIn = (path: string): string[] => {
      const { names, folders } = this.#disk.listingOf(path);
      if (path !== '.' && names.includes('.git')) return [];
      return names
        .filter((name) => name !== '.git')
        .flatMap((name) =>
          folders.has(name) ? filesIn(childOf(path, name)) : [childOf(path, name)],
        );
    };
    const base = folderOf(picomatch.scan(pattern).base);
    const files = this.#disk.typeOf(base) === 'file' ? [base] : filesIn(base);
    return base === folderOf(pattern) ? files : files.filter(globMatcher(pattern));
  }
}

/** Matches root-relative paths, dots included. A plain folder matches all that is in it. */
export function globMatcher(pattern: string): (path: string) => boolean {
  const plain = folderOf(pattern);
  const matches = picomatch(plain, { dot: true });
  return (path) => isWithin(plain, path) || matches(path);
}
