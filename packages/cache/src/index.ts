export * from './bounded-map.ts';
export * from './records.ts';
export * from './snapshots.ts';
export * from './store.ts';
export * from './remote.ts';
