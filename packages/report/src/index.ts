export * from './failures.ts';
export * from './json.ts';
export * from './log.ts';
export * from './summary.ts';
export * from './terminal.ts';
export * from './text.ts';
