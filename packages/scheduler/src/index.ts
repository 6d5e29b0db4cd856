export * from './check.ts';
export * from './engine.ts';
export type * from './request.ts';
