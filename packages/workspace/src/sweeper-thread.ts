// The thread behind `SecondSweeper`.
import { parentPort } from 'node:worker_threads';
import type { Round } from './second-sweeper.ts';
import { ABSENT, SharedStamps, stat } from './stats.ts';

const paths: string[] = [];

parentPort?.on('message', ({ round, added, stamps, position }: Round) => {
  for (const path of added) paths.push(path);
  const shared = new SharedStamps(stamps);
  for (let index = paths.length - 1; index > Atomics.load(position, 0); index -= 1)
    shared.put(index, round, stat(paths[index] ?? '') ?? ABSENT);
});
