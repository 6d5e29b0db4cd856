// `npm run bench`: edit-to-verdict time and peak memory, beside the peers in the same run.
import { writeFileSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { resolve } from 'node:path';
import { Command, Option } from 'commander';
import { integerFrom } from '../support/flags.ts';
import { scratchFolder } from '../support/on-exit.ts';
import { Bench, type Settings } from './bench.ts';
import { formatSection, isMet, type Section } from './report.ts';
import { coldHook } from './scenarios/cold-hook.ts';
import { daemonMemory } from './scenarios/daemon-memory.ts';
import { edit } from './scenarios/edit.ts';
import { firstRun } from './scenarios/first-run.ts';
import { unchanged } from './scenarios/unchanged.ts';
import type { SuiteDefinition } from './suite.ts';
import { vitest } from './suites/vitest.ts';

const SUITES = { vitest } satisfies Record<string, SuiteDefinition>;

// In running order: memory is read from the daemon that did the work, before `cold` stops it.
const SCENARIOS: Record<string, (bench: Bench) => Promise<Section>> = {
  first: firstRun,
  leaf: (bench) => edit(bench, 'leaf'),
  shared: (bench) => edit(bench, 'shared'),
  unchanged,
  memory: daemonMemory,
  cold: coldHook,
};

interface Flags extends Settings {
  suite: keyof typeof SUITES;
  scenarios: string[];
  packages: number;
  tests: number;
  layout?: string;
  peers?: string[] | false;
  json?: string;
}

const program: Command = new Command('npm run bench --')
  .description('Times affected beside its peers. Exits 1 if any tool gives a wrong verdict.')
  .addOption(
    new Option('--suite <name>', 'the ecosystem').choices(Object.keys(SUITES)).default('vitest'),
  )
  .addOption(
    new Option('--scenarios <names...>', 'what to measure')
      .choices(Object.keys(SCENARIOS))
      .default(Object.keys(SCENARIOS), 'all'),
  )
  .option('--layout <name>', 'vitest: "projects" (a root config, the default) or "packages" (none)')
  .option('--packages <count>', 'packages in the workspace', integerFrom(2), 20)
  .option('--tests <count>', 'test files in each package', integerFrom(1), 10)
  .option('--samples <count>', 'samples of each edit', integerFrom(1), 3)
  .option('--full-samples <count>', 'samples of the first full run', integerFrom(1), 1)
  .option('--hook-samples <count>', 'samples with nothing changed', integerFrom(1), 40)
  .addOption(
    new Option('--edits <kind>', 'whether the edit fails tests')
      .choices(['breaking', 'harmless'])
      .default('breaking'),
  )
  .option('--peers <names...>', 'only these peers, by first word (vitest, nx, turbo)')
  .option('--no-peers', 'measure affected alone')
  .option('--json <file>', 'also write every sample to this file');
const flags = program.parse().opts<Flags>();

const { layouts, define } = SUITES[flags.suite];
const layout = flags.layout ?? layouts[0];
if (!layouts.includes(layout)) program.error(`error: the layouts are ${layouts.join(', ')}`);
const suite = define({ packages: flags.packages, testsPerPackage: flags.tests, layout });
if (flags.peers !== undefined) {
  suite.peers = (flags.peers || []).map(
    (word) =>
      suite.peers.find(({ name }) => name.split(' ')[0] === word) ??
      program.error(`error: no peer is called ${word}`),
  );
}

const machine = `${availableParallelism()} cores (${cpus()[0]?.model}), ${process.platform}, Node ${process.version}`;
console.log(`${suite.description}\n${machine}`);
console.log(
  'Times are medians. Peak memory is the summed RSS of a process tree, daemons included.',
);

const root = scratchFolder('bench');
await suite.create(root);
const bench = new Bench(suite, flags, root);
const sections: Section[] = [];
for (const [name, scenario] of Object.entries(SCENARIOS)) {
  if (!flags.scenarios.includes(name)) continue;
  const section = await scenario(bench);
  console.log(formatSection(section));
  sections.push(section);
}

const targets = sections.flatMap((section) => section.targets);
console.log(
  `\n${targets.filter(isMet).length} of ${targets.length} targets met. Every verdict was as expected.`,
);
if (flags.json !== undefined) {
  const record = { workspace: suite.description, machine, sections };
  const dropOutput = (key: string, value: unknown): unknown =>
    key === 'stdout' || key === 'stderr' ? undefined : value;
  writeFileSync(
    resolve(process.env.INIT_CWD ?? '.', flags.json),
    `${JSON.stringify(record, dropOutput, 2)}\n`,
  );
}
