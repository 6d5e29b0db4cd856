// Part of the thin client: it loads no library.
import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { attempt } from '@affected/core/errors';
import { runtimeDir, shortName } from '@affected/daemon/address';
import { BUILD } from '@affected/daemon/protocol';
import type * as Main from './main.ts';

let main: typeof Main | undefined;

/** The full program, which the thin client loads only when it cannot hand the work to a daemon. */
export function loadMain(): typeof Main {
  return (main ??= loadCompiled(join(import.meta.dirname, 'main.cjs')) as typeof Main);
}

/** Compiling takes half of a cold start, and Node.js 20 keeps no compiled code by itself. */
function loadCompiled(filename: string): unknown {
  const { Script } = process.getBuiltinModule('node:vm');
  const { createRequire } = process.getBuiltinModule('node:module');
  const dir = runtimeDir();
  const cache =
    dir && join(dir, `${shortName([filename, process.version, process.execArgv].join())}.v8`);
  // V8 knows the source only by its length.
  const header = Buffer.from(BUILD);
  const kept = cache ? attempt(() => readFileSync(cache)) : undefined;
  const script = new Script(
    `(function (module, require, __filename, __dirname) {${readFileSync(filename, 'utf8')}\n})`,
    {
      filename,
      ...(kept?.subarray(0, header.length).equals(header) && {
        cachedData: kept.subarray(header.length),
      }),
    },
  );
  if (cache && script.cachedDataRejected !== false) {
    // By then it also holds the functions that were called.
    process.once('exit', () =>
      attempt(() => {
        const draft = `${cache}.${process.pid}`;
        writeFileSync(draft, Buffer.concat([header, script.createCachedData()]), { flush: true });
        renameSync(draft, cache);
      }),
    );
  }
  const module = { exports: {} };
  const run = script.runInThisContext() as (...args: unknown[]) => void;
  run(module, createRequire(filename), filename, import.meta.dirname);
  return module.exports;
}
