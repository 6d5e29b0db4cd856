import { isDeepStrictEqual } from 'node:util';
import type { Imports, ImportScan } from '@affected/core';
import type { State } from './state.ts';

/** Reads a file's imports once for its bytes, and places them once for each setting. */
export class ImportScans {
  readonly #state: State;
  readonly #latest = new Map<
    string,
    { files: readonly string[]; setting: string; targets: Map<string, string[]> }
  >();

  constructor(state: State) {
    this.#state = state;
  }

  scan({ id, files, setting, namesIn, place }: ImportScan): Imports {
    const { disk, ledgers } = this.#state;
    const names = ledgers.named(`${id} imports`);
    const placed = ledgers.named(`${id} targets`);
    // A copy, since a slice of the text would keep all of it in memory.
    const read = (file: string): string[] =>
      [...new Set(namesIn(disk.read(file) ?? ''))].map((name) => Buffer.from(name).toString());
    const namesOf = (file: string, stamp = disk.contentOf(file)): string[] =>
      names.get(file, stamp) ?? names.put(file, stamp, read(file));
    const targetsOf = (file: string, stamp = disk.contentOf(file) + setting): string[] =>
      placed.get(file, stamp) ??
      placed.put(file, stamp, [...new Set(namesOf(file).flatMap((name) => place(file, name)))]);

    let latest = this.#latest.get(id);
    const known = latest?.files === files && latest.setting === setting && latest.targets;
    const isSame = (file: string, before: string[] | undefined, now = targetsOf(file)): boolean =>
      before === now || isDeepStrictEqual(before, now);
    if (!latest || !known || !files.every((file) => isSame(file, known.get(file)))) {
      latest = { files, setting, targets: new Map() };
      for (const file of files) latest.targets.set(file, targetsOf(file));
      this.#latest.set(id, latest);
    }
    return { targets: latest.targets, namesOf: (file) => namesOf(file) };
  }
}
