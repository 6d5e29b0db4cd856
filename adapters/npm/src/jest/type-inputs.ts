import { readFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { attempt } from '@affected/core';
import type TypeScript from 'typescript';
import { isInstalled } from '../source.ts';

const AMBIENT = /\bdeclare\s+(global|module)\b/;

/** ts-jest's compiler, as far as it is needed here. */
interface TsCompiler {
  _ts: typeof TypeScript;
  _languageService?: unknown;
  _compilerOptions: TypeScript.CompilerOptions;
  _parsedTsConfig: { fileNames: string[] };
}

interface TsJest {
  _compiler?: TsCompiler & { _compilerInstance?: TsCompiler };
  constructor: { _cachedConfigSets?: unknown[] };
}

export function isTsJest(transformer: object | undefined): boolean {
  return (transformer as TsJest | undefined)?.constructor?._cachedConfigSets !== undefined;
}

/**
 * Without `isolatedModules`, ts-jest checks types and inlines const enums. A file's result then rests
 * on all that it imports, even on files that never load.
 */
export class TypeInputs {
  readonly #imports = new Map<string, string[]>();
  readonly #ambient = new Map<TsCompiler, string[]>();
  readonly #transformers = new Set<TsJest['constructor']>();

  /** The file with all that its types may come from. Nothing, if it is compiled on its own. */
  of(path: string, transformer: object | undefined): string[] | undefined {
    const { _compiler, constructor } = (transformer ?? {}) as TsJest;
    const compiler = _compiler?._compilerInstance ?? _compiler;
    if (!isTsJest(transformer) || !compiler?._languageService) return undefined;
    this.#transformers.add(constructor);
    const files = new Set([path, ...this.#ambientIn(compiler)]);
    for (const file of files) for (const other of this.#importsOf(file, compiler)) files.add(other);
    return [...files];
  }

  /** Makes ts-jest start afresh, since it never reads a file twice. Says whether it had checked any. */
  forget(): boolean {
    for (const { _cachedConfigSets } of this.#transformers) _cachedConfigSets?.splice(0);
    this.#imports.clear();
    this.#ambient.clear();
    return this.#transformers.size > 0;
  }

  #ambientIn(compiler: TsCompiler): string[] {
    const files =
      this.#ambient.get(compiler) ??
      compiler._parsedTsConfig.fileNames.filter(
        (file) => /\.d\.[cm]?ts$/.test(file) || AMBIENT.test(textOf(file)),
      );
    this.#ambient.set(compiler, files);
    return files;
  }

  #importsOf(file: string, { _ts: ts, _compilerOptions: options }: TsCompiler): string[] {
    let found = this.#imports.get(file);
    if (!found) {
      const { importedFiles, referencedFiles } = ts.preProcessFile(textOf(file), true, true);
      found = [
        ...referencedFiles.map(({ fileName }) => resolve(dirname(file), fileName)),
        ...importedFiles.flatMap(
          ({ fileName }) =>
            ts.resolveModuleName(fileName, file, options, ts.sys).resolvedModule
              ?.resolvedFileName ?? [],
        ),
      ].filter((path) => !isInstalled(path));
      this.#imports.set(file, found);
    }
    return found;
  }
}

function textOf(file: string): string {
  return attempt(() => readFileSync(file, 'utf8')) ?? '';
}
