import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

/** One thing that a process did. Paths are absolute. */
export type Access =
  | { kind: 'file' | 'exists' | 'stem' | 'glob' | 'write'; path: string }
  /** It asked only for the file's type, size and times. */
  | { kind: 'file'; path: string; isStat: true }
  | { kind: 'dir'; path: string; sync: boolean }
  | { kind: 'env'; name: string }
  /** It left what can be recorded. `paths` are the files named in a child's command line. */
  | { kind: 'blind'; why: string; program?: string; paths?: string[] };

export type Listener = (access: Access) => void;

type AnyFunction = (this: unknown, ...args: unknown[]) => unknown;

/** Puts `around` in place of a method. The proxy keeps its name, length and attached properties. */
export function wrap(
  owner: object,
  name: string,
  around: (call: () => unknown, args: unknown[], self: unknown) => unknown,
): void {
  const original: unknown = Reflect.get(owner, name);
  if (typeof original !== 'function') return;
  const apply = (target: AnyFunction, self: unknown, args: unknown[]): unknown =>
    around(() => Reflect.apply(target, self, args), args, self);
  Reflect.set(owner, name, new Proxy(original as AnyFunction, { apply }));
}

export function before(
  owner: object,
  name: string,
  observe: (args: unknown[], self: unknown) => void,
): void {
  wrap(owner, name, (call, args, self) => {
    observe(args, self);
    return call();
  });
}

/** The absolute path that an argument of Node's stands for. */
export function pathIn(argument: unknown): string | undefined {
  const href: unknown = Reflect.get(Object(argument) as object, 'href');
  try {
    if (typeof href === 'string') return fileURLToPath(href);
    return typeof argument === 'string' || Buffer.isBuffer(argument)
      ? resolve(argument.toString())
      : undefined;
  } catch {
    // The real call reports a bad path in its own words.
    return undefined;
  }
}
