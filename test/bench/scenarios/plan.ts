import { nxAffectedProjects } from '../../recall/js/nx.ts';
import { parseVerdict } from '../../support/affected-client.ts';
import { expectExit, runTimed } from '../../support/timed-command.ts';
import type { Bench } from '../bench.ts';
import { medianMs, type Sample } from '../measure.ts';
import type { Section } from '../report.ts';
import { withEdit } from '../with-edit.ts';
import { warmPeer } from './edit.ts';

const NX = 'nx show projects --affected';

export async function plan(bench: Bench): Promise<Section | undefined> {
  const { shared, peers } = bench.suite;
  const peer = peers.find(({ name }) => name.startsWith('nx '));
  if (peer === undefined) return undefined;
  const nxRoot = await warmPeer(bench, peer);
  const client = await bench.warmClient();

  const [ours, theirs]: [Sample[], Sample[]] = [[], []];
  for (let round = 0; round < bench.settings.samples; round++) {
    const planned = await withEdit(bench.root, shared, 'harmless', () =>
      client.run(['plan', shared.file, '--json']),
    );
    const { tasks } = parseVerdict(planned);
    const pending = tasks.filter(({ status }) => status === 'pending').map(({ file }) => file);
    if (!shared.callers.every((file) => pending.includes(file)))
      throw new Error('affected plan left out a test that calls the edited function.');
    ours.push(planned);

    const shown = await withEdit(nxRoot, shared, 'harmless', () =>
      runTimed(nxAffectedProjects(nxRoot, shared.file)),
    );
    if (!expectExit(shown, 0, NX).stdout.includes(`"${shared.module}"`))
      throw new Error(`${NX} left out ${shared.module}.`);
    theirs.push(shown);
  }
  const value = medianMs(theirs) / medianMs(ours);
  return {
    title: 'The plan after an edit to a function in a shared package',
    samples: { 'affected plan': ours, [NX]: theirs },
    targets: [{ label: `speed-up over ${NX}`, value, unit: 'x', bound: 'at least', limit: 3 }],
  };
}
