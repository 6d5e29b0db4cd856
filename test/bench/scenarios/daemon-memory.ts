import type { AffectedClient } from '../../support/affected-client.ts';
import type { Bench } from '../bench.ts';
import { megabytes, type Section } from '../report.ts';

export async function daemonMemory(bench: Bench): Promise<Section> {
  return memoryOf(await bench.warmClient(), 150);
}

export async function memoryOf(client: AffectedClient, limit: number): Promise<Section> {
  const { memoryBytes } = await client.daemonStatus();
  if (memoryBytes === undefined) throw new Error('The daemon is not running.');
  const value = megabytes(memoryBytes);
  return {
    title: 'Daemon memory after the scenarios above',
    samples: {},
    targets: [{ label: 'without its runners', value, unit: ' MB', bound: 'under', limit }],
  };
}
