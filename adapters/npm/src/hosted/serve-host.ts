import type { Shape } from '@affected/core';
import { serve } from '@affected/process/serve';
import { UNCOMPILED, uncompiledShapeOf } from '../processes/uncompiled.ts';
import { describeError, framesOf } from './errors.ts';
import { Unavailable } from './installed.ts';
import type { Listed, OpenRequest, RunEvent, RunRequest, Trouble } from './protocol.ts';

/** A runner that stays warm in this process. */
export interface RunnerHost {
  /** Says whether this process can go on. If its config changed, only a new one can. */
  refresh(epoch: string): boolean | Promise<boolean>;
  list?(): Promise<Listed>;
  warm?(): Promise<void>;
  shape(file: string, variant: string): Promise<Shape | undefined>;
  /** Says whether the process is spent, and must end. */
  run(request: RunRequest, emit: (event: RunEvent) => void): Promise<boolean>;
  cancel(): void | Promise<void>;
  close?(): Promise<void>;
}

export type Place = Pick<Trouble, 'file' | 'line'>;

/** `placeOf` names a broken config where the error's stack does not. */
export function serveHost(
  open: (request: OpenRequest) => Promise<RunnerHost>,
  placeOf: (message: string, root: string, stack: string) => Place = () => ({}),
): void {
  let host: RunnerHost | undefined;
  let root = '';
  const opened = (): RunnerHost => {
    if (!host) throw new Error('the runner is not open');
    return host;
  };
  serve(
    {
      open: async (request: OpenRequest): Promise<Trouble | undefined> => {
        ({ root } = request);
        try {
          host = await open(request);
          return undefined;
        } catch (error) {
          const { message } = describeError(error, root);
          if (error instanceof Unavailable) return { cause: error.reason, message };
          // Vite runs a config as a temporary bundle.
          const frame = framesOf(error, root).find(({ file }) => !file.includes('.timestamp-'));
          return {
            cause: 'config',
            message,
            ...(frame ?? placeOf(message, root, String((Object(error) as Error).stack))),
          };
        }
      },
      refresh: (epoch: string) => opened().refresh(epoch),
      list: () => opened().list?.(),
      warm: () => opened().warm?.(),
      shape: ({ file, variant }: { file: string; variant: string }) =>
        variant.startsWith(UNCOMPILED)
          ? uncompiledShapeOf(file, variant, root)
          : opened().shape(file, variant),
      run: (request: RunRequest, emit: (event: RunEvent) => void) => opened().run(request, emit),
      cancel: () => opened().cancel(),
    },
    async () => host?.close?.(),
  );
}
