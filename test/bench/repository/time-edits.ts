import type { Fault } from '../../recall/faults.ts';
import { withFault } from '../../recall/plant.ts';
import { compileFile } from '../bytecode.ts';
import { medianMs, type Sample } from '../measure.ts';
import { formatTime, type Section } from '../report.ts';
import { expectVerdict, type Contender } from './contender.ts';

/** Times both tools on each edit, printing each sample as it comes since one may take minutes. */
export async function timeEdits(
  root: string,
  [ours, peer]: [Contender, Contender],
  edits: Fault[],
  limitMs: number,
): Promise<Pick<Section, 'samples' | 'notes'> & { ratio: number }> {
  const samples: Record<string, Sample[]> = {};
  const notes: string[] = [];
  for (const edit of edits) {
    console.log(`\n  ${edit.description}`);
    for (const tool of [ours, peer]) {
      await tool.settle();
      // Planted anew for each tool, so that each pays for compiling it.
      const check = await withFault(root, edit, () => tool.check(limitMs));
      await compileFile(root, edit.file);
      const { timedOut, exitCode, summary } = check;
      if (!timedOut) expectVerdict(check, tool.name);
      const durationMs = timedOut ? limitMs : check.durationMs;
      (samples[tool.name] ??= []).push({ ...check, durationMs });
      const result = timedOut ? 'out of time' : summary;
      console.log(`    ${tool.name.padEnd(18)}${formatTime(durationMs).padStart(9)}  ${result}`);
      if (timedOut) notes.push(`${tool.name} counts as the time limit on ${edit.file}`);
      else if (exitCode !== 0)
        notes.push(`${tool.name} reported a failure, old or new, on ${edit.file}`);
    }
  }
  const time = ({ name }: Contender): number => medianMs(samples[name] ?? []);
  return { samples, notes, ratio: time(ours) / time(peer) };
}
