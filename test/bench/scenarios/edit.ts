import { parseVerdict } from '../../support/affected-client.ts';
import { expectExit, outputTail, type Outcome } from '../../support/timed-command.ts';
import { daemonPids, type Bench } from '../bench.ts';
import { measure, medianMs, type Sample } from '../measure.ts';
import type { Section } from '../report.ts';
import type { EditSite, Peer } from '../suite.ts';
import { withEdit } from '../with-edit.ts';

const OURS = 'affected run';
const PLACES = {
  leaf: 'to a function in a leaf package',
  shared: 'to a function in a shared package',
  outside: 'outside functions in a shared package',
};

export async function edit(bench: Bench, place: keyof typeof PLACES): Promise<Section | undefined> {
  const site = bench.suite[place];
  if (site === undefined) return undefined;
  const { peers } = bench.suite;
  // Like the peers, we get one untimed check first.
  await ourVerdict(bench, bench.suite.leaf);

  const samples: Record<string, Sample[]> = {};
  const add = (name: string, sample: Sample): number => (samples[name] ??= []).push(sample);
  // Tools take turns, so that a slow spell of the machine falls on all of them.
  for (let round = 0; round < bench.settings.samples; round++) {
    add(OURS, await ourVerdict(bench, site));
    add('affected hook, first failure', await firstFailure(bench, site));
    for (const peer of peers) {
      const root = await warmPeer(bench, peer);
      add(peer.name, await peerVerdict(bench, peer, root, site));
    }
  }

  const time = (name: string): number => medianMs(samples[name] ?? []);
  const [fastest] = peers.map((peer) => peer.name).sort((a, b) => time(a) - time(b));
  const reach = `${site.callers.length} of ${site.dependentTestFiles} dependent test files call it`;
  const title = `Complete verdict after a ${bench.settings.edits} edit ${PLACES[place]} (${reach})`;
  if (fastest === undefined) return { title, samples, targets: [] };
  const label = `speed-up over ${fastest}`;
  const value = time(fastest) / time(OURS);
  const limit = site.targetSpeedUp;
  return limit === undefined
    ? { title, samples, targets: [], ratios: { [label]: value } }
    : { title, samples, targets: [{ label, value, unit: 'x', bound: 'at least', limit }] };
}

/** Resolves to the peer's own copy of the workspace. */
export function warmPeer(bench: Bench, peer: Peer): Promise<string> {
  return bench.peerRoot(peer, (copy) => peerVerdict(bench, peer, copy, bench.suite.leaf));
}

async function ourVerdict(bench: Bench, site: EditSite): Promise<Sample> {
  const client = await bench.warmClient();
  const resident = await daemonPids(client);
  const command = client.command(['run', site.file, '--json']);
  const sample = await withEdit(bench.root, site, bench.settings.edits, () =>
    measure(command, resident),
  );
  const status = bench.settings.edits === 'breaking' ? 'failed' : 'passed';
  const { tasks } = parseVerdict(sample);
  checkVerdict(bench, OURS, site, sample, (file) =>
    tasks.some((task) => task.file === file && task.status === status && !task.cached),
  );
  return sample;
}

async function firstFailure(bench: Bench, site: EditSite): Promise<Sample> {
  const client = await bench.warmClient();
  await client.startSession();
  const resident = await daemonPids(client);
  return withEdit(bench.root, site, 'breaking', async () => {
    const sample = await measure(client.editHook(site.file, ['--wait', '120']), resident);
    expectExit(sample, 2, 'The PostToolUse hook');
    // The daemon goes on after the hook has answered. That must not slow the next sample.
    await client.run(['run', site.file]);
    return sample;
  });
}

async function peerVerdict(
  bench: Bench,
  peer: Peer,
  root: string,
  site: EditSite,
): Promise<Sample> {
  await peer.settle?.(root);
  const resident = await peer.residentPids?.(root);
  const { edits } = bench.settings;
  const sample = await withEdit(root, site, edits, () => measure(peer.check(root, site), resident));
  checkVerdict(
    bench,
    peer.name,
    site,
    sample,
    (file) => edits === 'harmless' || peer.reportsFailure(sample, file),
  );
  return sample;
}

/** A time counts only if the tool got the whole verdict right. */
function checkVerdict(
  bench: Bench,
  tool: string,
  site: EditSite,
  outcome: Outcome,
  isRight: (testFile: string) => boolean,
): void {
  expectExit(outcome, bench.settings.edits === 'breaking' ? 1 : 0, tool);
  const wrong = site.callers.filter((file) => !isRight(file));
  if (wrong.length > 0) {
    throw new Error(
      `${tool} gave the wrong verdict on ${wrong.join(', ')}:\n${outputTail(outcome)}`,
    );
  }
}
