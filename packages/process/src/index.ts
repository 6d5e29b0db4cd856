export * from './group.ts';
export * from './resident.ts';
