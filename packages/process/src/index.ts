export * from './budget.ts';
export * from './group.ts';
export * from './resident.ts';
export * from './pool.ts';
export * from './trim.ts';
export * from './whole.ts';
