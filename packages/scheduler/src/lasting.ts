import type { Adapter } from '@affected/core';
import { DataFiles } from './data-files.ts';
import { Graphs } from './graphs.ts';
import { ImportScans } from './imports.ts';
import { Memos } from './memos.ts';
import type { State } from './state.ts';

/** What each state of a project takes over from those before it, so that a small edit costs little. */
export interface Lasting {
  state: State;
  adapters: readonly Adapter[];
  memos: Memos;
  scans: ImportScans;
  dataFiles: DataFiles;
  graphs: Graphs;
}

export function lastingFor(state: State, adapters: readonly Adapter[]): Lasting {
  return {
    state,
    adapters,
    memos: new Memos(state),
    scans: new ImportScans(state),
    dataFiles: new DataFiles(state, adapters),
    graphs: new Graphs(),
  };
}
