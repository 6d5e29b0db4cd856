import { syncBuiltinESMExports } from 'node:module';
import { resolve } from 'node:path';
import { before, type Listener } from './access.ts';
import { recordEscapes, type Address } from './escapes.ts';
import { recordFiles } from './files.ts';
import { recordLaunches, type Follower } from './launches.ts';
import { OwnFiles, type Owned } from './own-files.ts';
import { recordRequires } from './requires.ts';

export type * from './access.ts';

/** Node.js reads these for every module that it loads. */
const NODES_OWN = ['WATCH_REPORT_DEPENDENCIES', 'NODE_V8_COVERAGE'];

/** What a child may use as its own, since a process that started it made that. */
export interface Heritage {
  owned: Owned;
  addresses: Address[];
}

export interface Recording {
  own: OwnFiles;
  /** While it is set, children are offered to it. */
  follower?: Follower | undefined;
  unrecorded: typeof unrecorded;
  /** Whether a server that the process started is still listening. */
  isServing(): boolean;
  heritage(): Heritage;
}

let paused = false;

export function unrecorded<T>(work: () => T): T {
  const wasPaused = paused;
  paused = true;
  try {
    return work();
  } finally {
    paused = wasPaused;
  }
}

/** Tells the listener what this process does from now on. What the listener itself does is not reported, nor are reads of ignored paths. */
export function startRecording(
  listen: Listener,
  isIgnored: (path: string) => boolean = () => false,
  inherited?: Heritage,
): Recording {
  const listener: Listener = (access) => {
    if (!paused) unrecorded(() => listen(access));
  };
  const own = new OwnFiles(inherited?.owned);
  const parents = inherited?.addresses ?? [];
  const addresses = recordEscapes(listener, parents);
  const recording: Recording = {
    own,
    unrecorded,
    isServing: () => addresses().length > 0,
    heritage: () => ({ owned: own.toJSON(), addresses: [...parents, ...addresses()] }),
  };
  recordFiles(listener, own, (path) => paused || isIgnored(path));
  recordRequires(listener, own);
  recordLaunches(listener, (launch) =>
    paused ? undefined : unrecorded(() => recording.follower?.(launch)),
  );
  // A child's test counts all variables.
  if (!inherited) recordVariables(process, listener);
  before(process, 'loadEnvFile', ([path]) =>
    listener({ kind: 'file', path: resolve(typeof path === 'string' ? path : '.env') }),
  );
  syncBuiltinESMExports();
  return recording;
}

/** `owner` is `process`, or a sandbox's copy of it. */
export function recordVariables(owner: Pick<NodeJS.Process, 'env'>, listener: Listener): void {
  const read = (name: string | symbol): void => {
    if (typeof name === 'string' && !NODES_OWN.includes(name)) listener({ kind: 'env', name });
  };
  owner.env = new Proxy(owner.env, {
    get: (env, name): unknown => (read(name), Reflect.get(env, name)),
    has: (env, name) => (read(name), Reflect.has(env, name)),
    getOwnPropertyDescriptor: (env, name) => (
      read(name),
      Reflect.getOwnPropertyDescriptor(env, name)
    ),
    ownKeys: (env) => (read('*'), Reflect.ownKeys(env)),
    // Through the proxy as receiver, the real object would refuse the write.
    set: (env, name, value) => Reflect.set(env, name, value),
  });
}
