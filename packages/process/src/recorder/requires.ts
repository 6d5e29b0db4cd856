import Module from 'node:module';
import { isAbsolute, join, resolve, sep } from 'node:path';
import { pathIn, wrap, type Listener } from './access.ts';
import type { OwnFiles } from './own-files.ts';

const INSTALLED = `${sep}node_modules${sep}`;

/** Reports where `require` looks for the project's files, which it does in native code. */
export function recordRequires(listener: Listener, own: OwnFiles): void {
  const looksFor = (given: string | undefined): void => {
    const path = given && own.behind(given);
    if (!path || path.includes(INSTALLED) || own.has(path)) return;
    for (const stem of [path, join(path, 'index')]) listener({ kind: 'stem', path: stem });
  };
  wrap(Module, '_resolveFilename', (call, [request, parent]) => {
    if (typeof request === 'string' && (request.startsWith('.') || isAbsolute(request))) {
      const from = pathIn(Reflect.get(Object(parent) as object, 'filename'));
      looksFor(resolve(from ? join(from, '..') : '.', request));
    }
    try {
      return call();
    } catch (error) {
      const entry = missingFileIn(error);
      if (entry && !own.has(entry)) listener({ kind: 'exists', path: entry });
      throw error;
    }
  });
}

/** The file that a package's manifest promised, as before its first build. */
export function missingFileIn(error: unknown): string | undefined {
  const { message = '' } = Object(error) as Partial<Error>;
  return /^Cannot find (?:module|package) '(\/[^']+)'/.exec(message)?.[1];
}
