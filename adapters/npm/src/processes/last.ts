import { before } from '@affected/process/recorder/access';

type Emit = (...args: unknown[]) => unknown;

/** Calls `finish` once, after all that the program does as it exits. */
export function atLast(finish: () => void): void {
  let isFinished = false;
  let depth = 0;
  const once = (): void => {
    if (!isFinished) finish();
    isFinished = true;
  };
  const outermost = (emit: Emit): Emit =>
    new Proxy(emit, {
      apply(target, self, args: unknown[]): unknown {
        if (args[0] !== 'exit') return Reflect.apply(target, self, args);
        depth += 1;
        try {
          return Reflect.apply(target, self, args);
        } finally {
          depth -= 1;
          if (depth === 0) once();
        }
      },
    });
  // signal-exit puts its own `emit` around the one that it finds, and calls its handlers afterwards.
  let emit = outermost(Reflect.get(process, 'emit') as Emit);
  Object.defineProperty(process, 'emit', {
    configurable: true,
    get: () => emit,
    set: (other: Emit) => void (emit = outermost(other)),
  });
  // A listener that calls `process.exit` never returns.
  before(process, 'reallyExit', once);
}
