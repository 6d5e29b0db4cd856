// A resident process that keeps the Vitest of its working directory warm.
import { serve } from '@affected/process/serve';
import type { OpenRequest, RunEvent } from '../protocol.ts';
import { Host } from './host.ts';
import { troubleIn } from './trouble.ts';

let host: Host | undefined;

function opened(): Host {
  if (!host) throw new Error('Vitest is not open');
  return host;
}

serve(
  {
    open: (request: OpenRequest) =>
      troubleIn(async () => (host = await Host.open(request)), request.root),
    refresh: (epoch: string) => opened().refresh(epoch),
    list: () => opened().list(),
    warm: () => opened().warm(),
    shape: ({ file, variant }: { file: string; variant: string }) => opened().shape(file, variant),
    run: (files: string[], emit: (event: RunEvent) => void) => opened().run(files, emit),
    cancel: () => opened().cancel(),
  },
  async () => host?.close(),
);
