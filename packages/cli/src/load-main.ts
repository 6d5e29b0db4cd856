// Part of the thin client: it loads no library.
import { runtimeDir } from '@affected/daemon/address';
import type * as Main from './main.ts';

/** The full program, which the thin client loads only when it cannot hand the work to a daemon. */
export function loadMain(): typeof Main {
  const { createRequire, enableCompileCache } = process.getBuiltinModule('node:module');
  enableCompileCache(runtimeDir());
  return createRequire(import.meta.filename)('./main.cjs') as typeof Main;
}
