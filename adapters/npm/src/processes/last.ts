import { before, wrap } from '@affected/process/recorder/access';

/** One of these comes before every `exit` event that `process.exit` did not cause. */
const HERALDS: unknown[] = ['beforeExit', 'uncaughtExceptionMonitor'];

/** Calls `finish` once, after all that the program does as it exits. */
export function atLast(finish: () => void): void {
  let isFinished = false;
  const once = (): void => {
    if (!isFinished) finish();
    isFinished = true;
  };
  const currentEmit = (): unknown => Reflect.get(process, 'emit');
  let outermost: unknown;
  // signal-exit puts its own `emit` around the one that it finds, and calls its handlers afterwards.
  const surround = (): void => {
    if (currentEmit() === outermost) return;
    wrap(process, 'emit', (call, [event]) => {
      // A program may emit `exit` itself, and go on.
      const isExit = event === 'exit' && Reflect.get(process, '_exiting') === true;
      const isLast = isExit && currentEmit() === own;
      try {
        return call();
      } finally {
        if (isLast) once();
        else if (HERALDS.includes(event)) surround();
      }
    });
    const own = (outermost = currentEmit());
  };
  surround();
  before(process, 'reallyExit', once);
}
