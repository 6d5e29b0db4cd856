import { dirname } from 'node:path';
import { fileURLToPath } from 'node:url';
import { groupBy, isOutside, pathInputs, relativeTo, type Input } from '@affected/core';
import type { Access } from '@affected/process/recorder/access';
import { LOADS_COMPILER } from '@affected/process/recorder/escapes';
import { unrecorded } from '@affected/process/recorder/index';
import { Disk } from '@affected/workspace/disk';
import { candidatesFor, manifestsAbove, manifestsFor, rivalsOf } from '../hosted/inputs.ts';
import { SettingsFinder } from '../hosted/settings.ts';
import type { UsageBuilder } from '../hosted/usage.ts';
import { SplitCode } from '../shape.ts';
import { isInstalled, SCRIPT } from '../source.ts';
import type { ProcessRecord } from './record.ts';
import type { Miss, Script } from './report.ts';
import { textOf, UNCOMPILED } from './uncompiled.ts';

/** Outside the root, or in a folder such as `.npm`. */
const HIDDEN = /(^|\/)\.[^/]/;

/** Turns the records of plain Node.js processes into inputs. */
export class ProcessUsages {
  readonly #root: string;
  #disk: Disk;
  #settings: SettingsFinder;
  /** The latest for each file, as most tests load the same code. */
  readonly #splits = new Map<string, { code: string; split: SplitCode | undefined }>();

  constructor(root: string) {
    this.#root = root;
    this.#disk = new Disk(root);
    this.#settings = new SettingsFinder(this.#disk);
  }

  /** Nothing tells later how a child compiled a file, so only what it ran as it is narrows to the function. */
  addChildren(usage: UsageBuilder, record: ProcessRecord): void {
    usage.startsNode ||= record.hasNode;
    const accesses = this.#withoutHousekeeping(record.accesses);
    this.add(usage, { ...record, accesses }, ({ path, code, format }) =>
      textOf(path, format) === code ? UNCOMPILED + format : undefined,
    );
  }

  /** `variantOf` names the way in which a script was compiled, unless it is to count byte for byte. */
  add(
    usage: UsageBuilder,
    record: ProcessRecord,
    variantOf: (script: Script) => string | undefined,
  ): void {
    for (const access of record.accesses) usage.note(access);
    if (record.hasNode) unrecorded(() => this.#addModules(usage, record, variantOf));
  }

  /** A tool such as npm lists its folder of logs to drop the old ones, and adds to it in every run. */
  #withoutHousekeeping(accesses: readonly Access[]): Access[] {
    const filled = new Set(
      accesses.flatMap((one) => (one.kind === 'write' ? dirname(one.path) : [])),
    );
    const isTools = (dir: string): boolean =>
      isInstalled(dir) || HIDDEN.test(relativeTo(this.#root, dir));
    const kept = new Set(
      accesses.flatMap((one) =>
        one.kind === 'dir' && filled.has(one.path) && isTools(one.path) ? one.path : [],
      ),
    );
    return accesses.filter((one) =>
      one.kind === 'dir' ? !kept.has(one.path) : !('isStat' in one && kept.has(dirname(one.path))),
    );
  }

  #addModules(
    usage: UsageBuilder,
    { misses, scripts, sources, ...record }: ProcessRecord,
    variantOf: (script: Script) => string | undefined,
  ): void {
    if (this.#disk.sweep().length > 0) {
      this.#disk = new Disk(this.#root);
      this.#settings = new SettingsFinder(this.#disk);
    }
    // It may share the compiler's process with tsx, which has started that already.
    if (scripts.some(({ code }) => /['"]esbuild['"]/.test(code))) usage.blind ??= LOADS_COMPILER;
    const loaded = new Set(record.loaded);
    for (const miss of misses) usage.add(this.#missed(miss));
    for (const path of loaded) usage.add(this.#around(path));

    for (const [script, ...again] of groupBy(scripts, ({ path }) => path)) {
      const { path, code, format, functions } = script;
      const isOneForm = again.every((other) => other.code === code && other.format === format);
      const variant = isOneForm && SCRIPT.test(path) && variantOf(script);
      const split = variant && functions && this.#split(script);
      if (!split) continue;
      loaded.delete(path);
      const parts = split.partsUsed(functions, sources);
      usage.code.push({ file: relativeTo(this.#root, path), variant, parts });
    }
    for (const path of loaded) usage.add(pathInputs('file', path, this.#root));
  }

  #split({ path, code, format }: Script): SplitCode | undefined {
    const key = `${format} ${path}`;
    const known = this.#splits.get(key);
    const split = known?.code === code ? known.split : SplitCode.of(code, format, this.#root);
    this.#splits.set(key, { code, split });
    return split;
  }

  /** What decides that an import leads to this file, and how it compiles. */
  #around(path: string): Input[] {
    if (!this.#isProjects(path) || !SCRIPT.test(path)) return [];
    const file = relativeTo(this.#root, path);
    return [...rivalsOf(file), ...manifestsAbove(file), ...this.#settings.of(file).inputs];
  }

  #missed({ specifier, importer, entry }: Miss): Input[] {
    const relative = (url: URL | string): string => relativeTo(this.#root, fileURLToPath(url));
    if (specifier.startsWith('file:')) return candidatesFor(relative(specifier));
    if (!importer?.startsWith('file:')) return [];
    if (/^[./]/.test(specifier)) return candidatesFor(relative(new URL(specifier, importer)));
    const promised = entry ? pathInputs('exists', entry, this.#root) : [];
    return [...manifestsFor(specifier, relative(importer)), ...promised];
  }

  #isProjects(path: string): boolean {
    return !isInstalled(path) && !isOutside(relativeTo(this.#root, path));
  }
}
