// The go-between of `launch`. Exits with 0 once a daemon listens, whichever client started it.
import { spawn } from 'node:child_process';

// A small young generation, and an old one that grows slowly, keep the daemon's memory low.
const args = [
  '--max-semi-space-size=8',
  '--heap-growing-percent=40',
  // Nearly all that a start allocates stays, so early collections would only delay it.
  '--min-semi-space-size=8',
  '--initial-old-space-size=64',
  `${import.meta.dirname}/daemon.cjs`,
  ...process.argv.slice(2),
];

spawn(process.execPath, args, {
  stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
  detached: true,
  windowsHide: true,
})
  .on('message', () => process.exit(0))
  .on('exit', (code) => process.exit(code ?? 1));
