export * from './command.ts';
export * from './prettier.ts';
export * from './python-formatter.ts';
