import { execa } from 'execa';
import { runTimed, type Command, type Outcome } from '../support/timed-command.ts';

export interface Sample {
  durationMs: number;
  peakBytes?: number;
}

// Rare enough that looking costs the measured tool next to nothing.
const MEMORY_INTERVAL_MS = 250;
const LIMIT_MS = 15 * 60_000;

/** Times a command, and samples the summed RSS of its process tree and its tool's daemons. */
export async function measure(
  command: Command,
  residentPids: number[] = [],
  limitMs: number = LIMIT_MS,
): Promise<Outcome & Sample> {
  const roots = [...residentPids];
  const readings: Promise<number>[] = [];
  const timer = setInterval(() => readings.push(treeBytes(roots)), MEMORY_INTERVAL_MS);
  const outcome = await runTimed(command, {
    limitMs,
    onStart: (pid) => roots.push(pid),
  }).finally(() => clearInterval(timer));
  // A run may be over before the first reading.
  readings.push(treeBytes(residentPids));
  return { ...outcome, peakBytes: Math.max(...(await Promise.all(readings))) || undefined };
}

export async function treeBytes(roots: number[]): Promise<number> {
  if (process.platform === 'win32') return 0;
  const { stdout } = await execa('ps', ['-A', '-o', 'pid=,ppid=,rss='], { lines: true });
  const processes = stdout.map((line) => {
    const [pid = 0, parent = 0, kibibytes = 0] = line.trim().split(/\s+/).map(Number);
    return { pid, parent, bytes: kibibytes * 1024 };
  });
  const tree = new Set(roots);
  for (const member of tree) {
    for (const { pid, parent } of processes) if (parent === member) tree.add(pid);
  }
  return processes.filter(({ pid }) => tree.has(pid)).reduce((sum, { bytes }) => sum + bytes, 0);
}

export function medianMs(samples: Sample[]): number {
  const sorted = samples.map((sample) => sample.durationMs).sort((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] ?? NaN) + (sorted[Math.ceil(middle)] ?? NaN)) / 2;
}
