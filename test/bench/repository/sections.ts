import { join } from 'node:path';
import { restoreAfterKill } from '../../recall/plant.ts';
import { interpreterOf, pytestCommand } from '../../recall/python/interpreter.ts';
import { revisionOf, trackedFiles } from '../../recall/repository.ts';
import { expectExit, runTimed } from '../../support/timed-command.ts';
import { checkout } from '../../support/tools.ts';
import { compileTests } from '../bytecode.ts';
import { measure, type Sample } from '../measure.ts';
import type { Section } from '../report.ts';
import { firstRunSection } from '../scenarios/first-run.ts';
import { TESTMON } from '../testmon.ts';
import { expectVerdict, FULL_RUN_LIMIT_MS, type Contender } from './contender.ts';
import { HarmlessEdits } from './edits.ts';
import { KeptAffected } from './kept-affected.ts';
import { KeptTestmon } from './kept-testmon.ts';
import { timeEdits } from './time-edits.ts';

export const REUSABLE = ['testmon', 'affected'] as const;

export interface RepositorySettings {
  samples: number;
  outsideSamples?: number;
  fullSamples: number;
  seed: number;
  sampleSeconds: number;
  reuse?: true | (typeof REUSABLE)[number][];
}

/** Measures a prepared Python repository in place. */
export async function* repositorySections(
  root: string,
  settings: RepositorySettings,
): AsyncGenerator<Section> {
  const { samples, outsideSamples = samples, reuse = [] } = settings;
  const reused: readonly string[] = reuse === true ? REUSABLE : reuse;
  restoreAfterKill(root);
  const kept = join(checkout, '.tools', 'bench', await revisionOf(root));
  console.log(`testmon's database and our cache are kept in ${kept}`);
  const edits = new HarmlessEdits(root, await trackedFiles(root), settings.seed);
  const affected = new KeptAffected(root, join(kept, 'affected'), edits);
  const testmon = new KeptTestmon(root, join(kept, 'testmon'));
  // Fails at once without pytest or testmon, and not after the full runs.
  const probe = { file: interpreterOf(root), args: ['-c', 'import pytest, testmon'], cwd: root };
  expectExit(await runTimed(probe), 0, 'Importing pytest and testmon');
  await compileTests(root);

  if (!reused.includes('affected') || !affected.hasLearnt) {
    const [ours, plain]: [Sample[], Sample[]] = [[], []];
    for (let round = 0; round < settings.fullSamples; round++) {
      plain.push(
        expectVerdict(await measure(pytestCommand(root), [], FULL_RUN_LIMIT_MS), 'pytest'),
      );
      ours.push(await affected.firstRun());
    }
    yield firstRunSection(ours, plain);
  }
  const learning = await testmon.learn(reused.includes('testmon'));
  if (learning !== undefined)
    yield { title: "testmon's first full run", samples: { [TESTMON]: [learning] }, targets: [] };

  const tools: [Contender, Contender] = [affected, testmon];
  const limitMs = settings.sampleSeconds * 1000;
  const label = `time over ${TESTMON}`;
  const inside = await timeEdits(root, tools, edits.inFunctions(samples), limitMs);
  yield {
    title: 'Complete verdict after a harmless edit inside a function',
    ...inside,
    targets: [{ label, value: inside.ratio, unit: 'x', bound: 'at most', limit: 0.5 }],
  };
  if (outsideSamples === 0) return;
  const outside = await timeEdits(root, tools, edits.outsideFunctions(outsideSamples), limitMs);
  yield {
    title: 'Complete verdict after a harmless edit outside functions',
    ...outside,
    targets: [],
    ratios: { [label]: outside.ratio },
  };
}
