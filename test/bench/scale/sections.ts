import { privateGradle } from '../../recall/gradle/plain-gradle.ts';
import { nx, nxAffectedProjects, stopNxDaemonOnExit } from '../../recall/js/nx.ts';
import { readRepository } from '../../recall/repository.ts';
import { AffectedClient, parseVerdict } from '../../support/affected-client.ts';
import { scratchFolder } from '../../support/on-exit.ts';
import { expectExit, runTimed } from '../../support/timed-command.ts';
import type { Settings } from '../bench.ts';
import { medianMs, type Sample } from '../measure.ts';
import type { Section } from '../report.ts';
import { memoryOf } from '../scenarios/daemon-memory.ts';
import { besideBareNode } from '../scenarios/unchanged.ts';
import { NX } from '../suites/vitest.ts';
import { wide } from '../wide.ts';
import { withEdit } from '../with-edit.ts';
import type { MixedTree } from './mixed-tree.ts';

export interface ScaleSettings extends Settings {
  files: number;
  fullRun: boolean;
  scenarios: string[];
}

const [PLAN, NX_SHOW] = ['affected plan', 'nx show projects --affected'];

export async function* scaleSections(
  tree: MixedTree,
  { samples, hookSamples, fullRun, scenarios }: ScaleSettings,
): AsyncGenerator<Section> {
  const root = scratchFolder('mixed');
  await tree.create(root, NX);
  const client = new AffectedClient(root, privateGradle(await readRepository(root), 'affected'));
  const sites = Object.values(tree.sites);
  stopNxDaemonOnExit(root);

  yield await coldPlan(client, tree.sites.js, 'with empty caches', 1);
  const wanted = fullRun ? ['--all'] : sites.map(({ file }) => file);
  const first = expectExit(await client.run(['run', ...wanted]), 0, 'The first run');
  yield { title: 'The first run', samples: { 'affected run': [first] }, targets: [] };

  await client.startSession();
  const gitStatus = { file: 'git', args: ['status', '--porcelain'], cwd: root };
  const stop = { 'Stop hook': client.stopHook() };
  yield await besideBareNode(hookSamples, 'Nothing changed', stop, { 'git status': gitStatus });
  yield await edits(client, tree, samples);
  yield await memoryOf(client, 300);
  const asItIs = { ...tree.sites.js, edit: (source: string): string => source };
  yield await coldPlan(client, asItIs, 'for a file whose bytes were seen before', samples);
  yield await coldPlan(client, tree.sites.js, 'after a new edit', samples);

  for (const site of scenarios.includes('wide') ? sites : []) {
    const whileBroken = <T>(action: () => Promise<T>): Promise<T> =>
      withEdit(root, site, 'breaking', action);
    yield await wide(client, { file: site.file, whileBroken }, samples);
  }
}

async function edits(client: AffectedClient, tree: MixedTree, rounds: number): Promise<Section> {
  const samples: Record<string, Sample[]> = {};
  for (const [name, site] of Object.entries(tree.sites)) {
    // The first starts the runner.
    for (let round = -1; round < rounds; round++) {
      await withEdit(client.root, site, 'breaking', async () => {
        const hook = await runTimed(client.editHook(site.file, ['--wait', '300']));
        expectExit(hook, 2, 'The PostToolUse hook');
        if (round >= 0) (samples[name] ??= []).push(hook);
        await client.run(['run', site.file]);
      });
    }
  }
  return { title: 'The hook after a breaking edit in a leaf module', samples, targets: [] };
}

/** Neither tool has a daemon, and both are told the file. */
async function coldPlan(
  client: AffectedClient,
  site: MixedTree['sites']['js'],
  when: string,
  rounds: number,
): Promise<Section> {
  const { root } = client;
  const [ours, theirs]: [Sample[], Sample[]] = [[], []];
  await client.stopDaemon();
  for (let round = 0; round < rounds; round++) {
    await withEdit(root, site, 'harmless', async () => {
      const planned = await client.run(['plan', site.file, '--json']);
      if (parseVerdict(planned).tasks.length === 0) throw new Error(`${PLAN} selected nothing.`);
      ours.push(planned);
      await client.stopDaemon();
      theirs.push(expectExit(await runTimed(nxAffectedProjects(root, site.file)), 0, NX_SHOW));
      await runTimed(nx(root, ['daemon', '--stop']));
    });
  }
  const value = medianMs(ours) / medianMs(theirs);
  return {
    title: `A cold plan, ${when}`,
    samples: { [PLAN]: ours, [NX_SHOW]: theirs },
    targets: [{ label: 'our time over theirs', value, unit: 'x', bound: 'at most', limit: 0.5 }],
  };
}
