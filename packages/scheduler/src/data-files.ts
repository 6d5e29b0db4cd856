import type { Snapshot } from '@affected/cache';
import { digestOf, isInert, type Adapter } from '@affected/core';
import { CONFIG_FILE } from '@affected/workspace';
import type { State } from './state.ts';

/** The files that native code or a compiler could read without any footprint showing it. */
export class DataFiles {
  readonly #state: State;
  readonly #adapters: readonly Adapter[];
  #latest: { files: ReadonlySet<string>; data: Snapshot; epoch: string } | undefined;

  constructor(state: State, adapters: readonly Adapter[]) {
    this.#state = state;
    this.#adapters = adapters;
  }

  includes(file: string): boolean {
    return (
      !this.#adapters.some((adapter) => adapter.isSource(file)) &&
      !isInert(file) &&
      file !== CONFIG_FILE
    );
  }

  /** The same snapshot until one of them changes, or any file comes or goes. */
  now(): { data: Snapshot; epoch: string } {
    const { files, layout } = this.#state.tree;
    const known = this.#latest?.files === files ? this.#latest : undefined;
    const data = this.#state.snapshotOf(
      known?.data.keys() ?? [...files].filter((file) => this.includes(file)),
    );
    const epoch = digestOf([layout, [...data.values()]]);
    return (this.#latest = known?.epoch === epoch ? known : { files, data, epoch });
  }
}
