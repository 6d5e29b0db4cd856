export * from './command.ts';
export * from './prettier.ts';
