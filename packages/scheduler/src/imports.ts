import { isDeepStrictEqual } from 'node:util';
import type { Imports, ImportScan } from '@affected/core';
import type { State } from './state.ts';

interface Scanned extends Pick<ImportScan, 'files' | 'setting'> {
  generation: number;
  targets: Map<string, string[]>;
}

/** Reads a file's imports once for its bytes, and places them once for each setting. */
export class ImportScans {
  readonly #state: State;
  readonly #latest = new Map<string, Scanned>();

  constructor(state: State) {
    this.#state = state;
  }

  scan({ id, files, setting, namesIn, place }: ImportScan): Imports {
    const { disk, ledgers } = this.#state;
    const names = ledgers.named(`${id} imports`);
    const placed = ledgers.named(`${id} targets`);
    const namesOf = (file: string, stamp = disk.contentOf(file)): string[] => {
      const kept = names.get(file, stamp);
      if (kept) return kept;
      const text = disk.read(file);
      // A copy, since a slice of the text would keep all of it in memory.
      const found = [...new Set(namesIn(text ?? ''))].map((name) => Buffer.from(name).toString());
      // The swept bytes may come back, as after a stash, and must not then have these imports.
      return disk.isAsSwept(file, text) ? names.put(file, stamp, found) : found;
    };
    const targetsOf = (file: string, stamp = disk.contentOf(file)): string[] => {
      const kept = placed.get(file, stamp + setting);
      if (kept) return kept;
      const found = [...new Set(namesOf(file).flatMap((name) => place(file, name)))];
      return names.get(file, stamp) ? placed.put(file, stamp + setting, found) : found;
    };

    const known = this.#latest.get(id);
    const holds =
      known?.files === files &&
      known.setting === setting &&
      (disk.rewrittenAfter(known.generation) ?? files).every(
        (file) =>
          !known.targets.has(file) || isDeepStrictEqual(known.targets.get(file), targetsOf(file)),
      );
    const targets = holds ? known.targets : new Map<string, string[]>();
    if (!holds) for (const file of files) targets.set(file, targetsOf(file));
    this.#latest.set(id, { files, setting, targets, generation: disk.generation });
    return { targets, namesOf: (file) => namesOf(file) };
  }
}
