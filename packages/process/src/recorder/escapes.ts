import { subscribe } from 'node:diagnostics_channel';
import net from 'node:net';
import { USES_SERVICE } from '@affected/core';
import { before, type Listener } from './access.ts';

/** These read source files unseen. Other native code is taken to read only data. */
export const NATIVE_COMPILERS =
  /(rolldown|rspack|farm|oxc|swc|oxide|lightningcss|ast-grep)[^\\/]*([\\/][^\\/]+)?\.node$/;

export const LOADS_COMPILER = 'loads a native compiler';

/** A port, or the path of a socket. */
export type Address = number | string;

/**
 * Reports native compilers, workers and outside services. `inherited` are the servers of the processes
 * that started this one. The result gives the addresses that it listens on itself.
 */
export function recordEscapes(listener: Listener, inherited: readonly Address[]): () => Address[] {
  before(process, 'dlopen', ([, file]) => {
    if (NATIVE_COMPILERS.test(String(file))) listener({ kind: 'blind', why: LOADS_COMPILER });
  });
  // Unlike the event on `process`, this comes while the caller is still on the stack.
  subscribe('worker_threads', () => listener({ kind: 'blind', why: 'starts a worker' }));

  const servers = new Set<net.Server>();
  const addresses = (): Address[] =>
    [...servers].flatMap((server) => {
      const address = server.listening ? server.address() : null;
      return typeof address === 'string' ? address : (address?.port ?? []);
    });
  before(net.Server.prototype, 'listen', (_args, server) => servers.add(server as net.Server));
  before(net.Socket.prototype, 'connect', (args) => {
    const [target] = args.flat();
    const { port, path } = (
      typeof target === 'object' ? (target ?? {}) : { port: target, path: target }
    ) as { port?: unknown; path?: unknown };
    if (![...inherited, ...addresses()].some((own) => own === path || own === Number(port)))
      listener({ kind: 'blind', why: USES_SERVICE });
  });
  return addresses;
}
