import { isBuiltin } from 'node:module';
import { isAbsolute, join, resolve } from 'node:path';
import { isWithin, nameOf, relativeTo, stemOf, type Input } from '@affected/core';
import { candidatesFor, manifestsFor, rivalsOf } from '../../hosted/inputs.ts';
import type { SettingsFinder } from '../../hosted/settings.ts';
import { isInstalled } from '../../source.ts';

/** What Vite's answers to imports rest on. It looks for files in native code. */
export class Lookups {
  readonly #root: string;
  readonly #viteRoot: string;
  readonly #settings: SettingsFinder;

  constructor(root: string, viteRoot: string, settings: SettingsFinder) {
    this.#root = root;
    this.#viteRoot = viteRoot;
    this.#settings = settings;
  }

  /** What decides that an import leads to this file, and how the file compiles. */
  around(path: string): Input[] {
    if (!isAbsolute(path) || isInstalled(path) || path.startsWith(import.meta.dirname)) return [];
    const file = relativeTo(this.#root, path);
    return [...rivalsOf(file), ...this.#settings.of(file).inputs];
  }

  of(specifier: string, importer: string | undefined, found: string | undefined): Input[] {
    if (isBuiltin(specifier) || specifier.endsWith('index.html') || isInstalled(importer ?? ''))
      return [];
    const inputs = found === undefined ? [] : this.around(found);
    if (specifier.startsWith('.') || isAbsolute(specifier))
      return found === undefined ? this.#missed(specifier, importer) : inputs;

    const from = importer && relativeTo(this.#root, importer);
    if (found === undefined || (from && this.#settings.of(from).mapsPaths))
      inputs.push(`named:${stemOf(nameOf(specifier))}`, `named:${nameOf(specifier)}`);
    return found === undefined && from ? [...inputs, ...manifestsFor(specifier, from)] : inputs;
  }

  #missed(specifier: string, importer: string | undefined): Input[] {
    const base = importer ? join(importer, '..') : this.#viteRoot;
    return [resolve(base, specifier.replace(/^\/@fs/, '')), join(this.#viteRoot, specifier)]
      .map((path) => relativeTo(this.#root, path))
      .filter((path) => isWithin('.', path))
      .flatMap(candidatesFor);
  }
}
