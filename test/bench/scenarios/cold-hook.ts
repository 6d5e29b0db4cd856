import { expectExit } from '../../support/timed-command.ts';
import type { Bench } from '../bench.ts';
import { measure, type Sample } from '../measure.ts';
import type { Section } from '../report.ts';
import { withEdit } from '../with-edit.ts';

export async function coldHook(bench: Bench): Promise<Section> {
  const { leaf } = bench.suite;
  const samples: Sample[] = [];
  for (let round = 0; round < bench.settings.samples; round++) {
    const client = await bench.warmClient();
    await client.startSession();
    await client.stopDaemon();
    const hook = client.editHook(leaf.file, ['--wait', '120']);
    const sample = await withEdit(bench.root, leaf, 'breaking', () => measure(hook));
    expectExit(sample, 2, 'The PostToolUse hook');
    samples.push(sample);
  }
  return {
    title: 'Breaking edit in a leaf package: no daemon, full cache',
    samples: { 'affected hook, first failure': samples },
    targets: [],
  };
}
