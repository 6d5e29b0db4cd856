import { parseVerdict } from '../../support/affected-client.ts';
import { expectExit } from '../../support/timed-command.ts';
import type { Bench } from '../bench.ts';
import { measure, medianMs, type Sample } from '../measure.ts';
import type { Section } from '../report.ts';

export async function firstRun(bench: Bench): Promise<Section> {
  const plain: Sample[] = [];
  const ours: Sample[] = [];
  for (let round = 0; round < bench.settings.fullSamples; round++) {
    const client = await bench.coldClient();
    plain.push(await plainRun(bench));
    const sample = await measure(client.command(['run', '--all', '--json']));
    const { tasks } = parseVerdict(expectExit(sample, 0, 'affected run --all'));
    const ran = tasks.filter(
      (task) => task.kind === 'test' && task.status === 'passed' && !task.cached,
    );
    if (ran.length !== bench.suite.testFileCount) {
      throw new Error(
        `The first run ran ${ran.length} of ${bench.suite.testFileCount} test files.`,
      );
    }
    ours.push(sample);
  }
  return firstRunSection(ours, plain);
}

export function firstRunSection(ours: Sample[], plain: Sample[]): Section {
  const value = medianMs(ours) / medianMs(plain);
  return {
    title: 'First full run: no daemon, empty cache',
    samples: { 'affected run --all': ours, 'plain suite': plain },
    targets: [
      { label: 'time over the plain suite', value, unit: 'x', bound: 'at most', limit: 1.15 },
    ],
  };
}

async function plainRun({ suite, root }: Bench): Promise<Sample> {
  const total = { durationMs: 0, peakBytes: 0 };
  for (const command of suite.plainRun(root)) {
    const part = await measure(command);
    expectExit(part, 0, 'The plain suite');
    total.durationMs += part.durationMs;
    total.peakBytes = Math.max(total.peakBytes, part.peakBytes ?? 0);
  }
  return total;
}
