import type * as Main from './main.ts';

/** The full program, which the thin client loads only when it cannot hand the work to a daemon. */
export function loadMain(): Promise<typeof Main> {
  const { pathToFileURL } = process.getBuiltinModule('node:url');
  return import(pathToFileURL(`${import.meta.dirname}/main.js`).href) as Promise<typeof Main>;
}
