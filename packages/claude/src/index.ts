export * from './hooks.ts';
export type * from './protocol.ts';
