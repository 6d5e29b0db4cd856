export * from './group.ts';
export * from './resident.ts';
export * from './pool.ts';
