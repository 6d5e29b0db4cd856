export * from './format.ts';
export * from './percent.ts';
