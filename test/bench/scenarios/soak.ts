import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { seededRandom } from '../../recall/seeded-random.ts';
import { expectExit, runTimed } from '../../support/timed-command.ts';
import type { Bench } from '../bench.ts';
import { medianMs, treeBytes, type Sample } from '../measure.ts';
import { megabytes, type Section, type Target } from '../report.ts';

const EDITS_PER_PROMPT = 10;
const FLAT = 1.2;

/** One long session: edits that pass, edits that fail and files that come and go, with a Stop after each ten. */
export async function soak(bench: Bench): Promise<Section> {
  const { root, suite, settings } = bench;
  const { leaf } = suite;
  const client = await bench.warmClient();
  await client.startSession();
  const random = seededRandom(1);
  const [path, draft] = [leaf.file, leaf.file.replace(/\.\w+$/, '_draft$&')];
  const original = readFileSync(join(root, path), 'utf8');

  const samples: Sample[] = [];
  const memory: { daemon: number; runners: number }[] = [];
  for (let serial = 1; serial <= settings.soakEdits; serial++) {
    const endsPrompt = serial % EDITS_PER_PROMPT === 0;
    const breaks = !endsPrompt && random(4) === 0;
    if (random(10) === 0) writeFileSync(join(root, draft), '');
    else rmSync(join(root, draft), { force: true });
    writeFileSync(join(root, path), leaf.edit(original, breaks ? 'breaking' : 'harmless', serial));
    const hook = await runTimed(client.editHook(path, ['--wait', '120']));
    const { durationMs } = expectExit(hook, breaks ? 2 : 0, `The hook after edit ${serial}`);
    samples.push({ durationMs });
    if (!endsPrompt) continue;
    expectExit(await runTimed(client.stopHook()), 0, `Stop after edit ${serial}`);
    const { memoryBytes = NaN, runnerPids } = await client.daemonStatus();
    memory.push({ daemon: memoryBytes, runners: await treeBytes(runnerPids) });
  }
  writeFileSync(join(root, path), original);
  rmSync(join(root, draft), { force: true });

  const [early, late] = fifthsOf(samples);
  const peaks = (part: 'daemon' | 'runners'): number[] =>
    fifthsOf(memory).map((some) => megabytes(Math.max(...some.map((one) => one[part]))));
  const figures = {
    latency: [medianMs(early), medianMs(late)],
    'daemon memory': peaks('daemon'),
    'runner memory': peaks('runners'),
  };
  return {
    title: `${settings.soakEdits} edits in one session`,
    samples: { 'hook, second fifth': early, 'hook, last fifth': late },
    targets: Object.entries(figures).map(([name, [before = NaN, after = NaN]]): Target => ({
      label: `${name}, ${Math.round(before)} to ${Math.round(after)}`,
      value: after / before,
      unit: 'x',
      bound: 'at most',
      limit: FLAT,
    })),
  };
}

/** The second and the last. The first is for warming up. */
function fifthsOf<T>(items: T[]): [T[], T[]] {
  const size = Math.floor(items.length / 5);
  return [items.slice(size, 2 * size), items.slice(-size)];
}
