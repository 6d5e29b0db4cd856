// Runs inside a resident process, beside the user's tools, so it loads no library.
import { enableCompileCache, flushCompileCache } from 'node:module';
import { messageOf } from '@affected/core';
import type { Api, Call, Reply } from './messages.ts';

/** Answers the parent's calls. When the parent goes, so does this process's whole group. */
export function serve(api: Api, beforeExit: () => Promise<unknown> = async () => {}): void {
  // Compiling the user's tools is much of each start.
  enableCompileCache();
  const send = process.send?.bind(process);
  const reply = (message: Reply): void => {
    if (process.connected) send?.(message, () => {});
  };
  // User code that finds `process.send` takes itself for a child of its own tooling.
  delete process.send;

  process.on('message', ({ id, method, argument }: Call) => {
    const answer = async (): Promise<unknown> =>
      await api[method]?.(argument as never, (value) => reply({ id, type: 'event', value }));
    void answer()
      .then(
        (value) => reply({ id, type: 'result', value }),
        (error: unknown) => reply({ id, type: 'error', message: messageOf(error) }),
        // This process ends by a signal, which would not save it.
      )
      .then(flushCompileCache);
  });

  const endGroup = (): void =>
    void process.kill(process.platform === 'win32' ? process.pid : -process.pid, 'SIGKILL');
  process.once('disconnect', () => {
    setTimeout(endGroup, 5000);
    beforeExit().then(endGroup, endGroup);
  });
}
