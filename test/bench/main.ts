// `npm run bench`: edit-to-verdict time and peak memory, beside the peers in the same run.
import { writeFileSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { resolve } from 'node:path';
import { Command, Option } from 'commander';
import { ECOSYSTEMS, openRepository } from '../recall/ecosystems.ts';
import { JEST_RUNNER, VITEST_RUNNER } from '../recall/js/runners.ts';
import { integerFrom, positiveNumber } from '../support/flags.ts';
import { scratchFolder } from '../support/on-exit.ts';
import { Bench, type Settings } from './bench.ts';
import { formatSection, isMet, type Section } from './report.ts';
import { REUSABLE, type RepositorySettings } from './repository/contender.ts';
import { GRADLE_SCENARIOS, gradleSections } from './repository/gradle-sections.ts';
import { jsSections } from './repository/js-sections.ts';
import { pythonSections } from './repository/python-sections.ts';
import { wideSections } from './repository/wide-sections.ts';
import { MixedTree } from './scale/mixed-tree.ts';
import { scaleSections, type ScaleSettings } from './scale/sections.ts';
import { coldHook } from './scenarios/cold-hook.ts';
import { daemonMemory } from './scenarios/daemon-memory.ts';
import { edit, warmPeer } from './scenarios/edit.ts';
import { firstRun } from './scenarios/first-run.ts';
import { guards } from './scenarios/guards.ts';
import { plan } from './scenarios/plan.ts';
import { soak } from './scenarios/soak.ts';
import { unchanged } from './scenarios/unchanged.ts';
import { watch } from './scenarios/watch.ts';
import { startSignal } from './start-signal.ts';
import type { Suite, SuiteDefinition } from './suite.ts';
import { pytest } from './suites/pytest.ts';
import { vitest } from './suites/vitest.ts';

const SUITES = { vitest, pytest } satisfies Record<string, SuiteDefinition>;

// In running order: memory is read from the daemon that did the work, before `cold` stops it.
const SCENARIOS: Record<string, (bench: Bench) => Promise<Section | undefined>> = {
  first: firstRun,
  leaf: (bench) => edit(bench, 'leaf'),
  shared: (bench) => edit(bench, 'shared'),
  outside: (bench) => edit(bench, 'outside'),
  unchanged,
  guards,
  plan,
  watch,
  memory: daemonMemory,
  soak,
  cold: coldHook,
};
const ALL_SCENARIOS = [...Object.keys(SCENARIOS), ...GRADLE_SCENARIOS, 'wide'];
/** These take long. */
const ON_REQUEST = ['soak', 'wide'];
const GENERATED_GRADLE_SPEED_UP = 1.4;

interface Workspace {
  description: string;
  sections: AsyncIterable<Section>;
}

interface Flags extends Settings, RepositorySettings, ScaleSettings {
  suite: keyof typeof SUITES | 'gradle' | 'mixed';
  packages: number;
  tests: number;
  layout?: string;
  peers?: string[] | false;
  json?: string;
}

const program: Command = new Command('npm run bench --')
  .description('Times affected beside its peers. Exits 1 if any tool gives a wrong verdict.')
  .argument(
    '[path]',
    'the root of a git repository with its dependencies installed, and pytest-testmon for Python (default: a generated workspace)',
  )
  .option('--samples <count>', 'samples of each edit', integerFrom(1), 3)
  .option('--full-samples <count>', 'samples of the first full run', integerFrom(1), 1)
  .option('--json <file>', 'also write every sample to this file')
  .option('--start-when <file>', 'set up at once, but time nothing until this file exists')
  .addOption(
    new Option(
      '--scenarios <names...>',
      `what to measure; Gradle has ${GRADLE_SCENARIOS.join(' and ')}`,
    )
      .choices(ALL_SCENARIOS)
      .default(
        ALL_SCENARIOS.filter((name) => !ON_REQUEST.includes(name)),
        'all but soak and wide',
      ),
  )
  .optionsGroup('For a generated workspace:')
  .addOption(
    new Option('--suite <name>', 'the ecosystem')
      .choices([...Object.keys(SUITES), 'gradle', 'mixed'])
      .default('vitest'),
  )
  .option('--layout <name>', 'vitest: "projects" (a root config, the default) or "packages" (none)')
  .option('--packages <count>', 'packages in the workspace', integerFrom(2), 20)
  .option('--tests <count>', 'test files in each package', integerFrom(1), 10)
  .option('--files <count>', 'mixed: files in the tree', integerFrom(2000), 20_000)
  .option('--no-full-run', 'mixed: run only the modules that are edited')
  .option('--soak-edits <count>', 'edits in the soak', integerFrom(50), 1000)
  .option('--hook-samples <count>', 'samples with nothing changed', integerFrom(1), 40)
  .addOption(
    new Option('--edits <kind>', 'whether the edit fails tests')
      .choices(['breaking', 'harmless'])
      .default('breaking'),
  )
  .option('--peers <names...>', 'only these peers, by first word (vitest, nx, turbo, pytest)')
  .option('--no-peers', 'measure affected alone')
  .optionsGroup('With a path, or for Gradle:')
  .option(
    '--minutes <count>',
    'JavaScript and Gradle: time no new edit after this long',
    positiveNumber,
  )
  .option('--seed <number>', 'which edits', integerFrom(0), 1)
  .option(
    '--outside-samples <count>',
    'Python: edits outside functions (default: as --samples)',
    integerFrom(0),
  )
  .option(
    '--sample-seconds <count>',
    'stop a sample after this long, and count it as that',
    positiveNumber,
    300,
  )
  .addOption(
    new Option(
      '--reuse [tools...]',
      'start from what an earlier benchmark or recall run on this commit taught them (both, if none is named)',
    ).choices(REUSABLE),
  );
const flags = program.parse().opts<Flags>();

const [path] = program.args;
const machine = `${availableParallelism()} cores (${cpus()[0]?.model}), ${process.platform}, Node ${process.version}`;
const sections: Section[] = [];
const workspace = await chosenWorkspace().catch(fail);
console.log(`${workspace.description}\n${machine}`);
console.log(
  'Times are medians. Peak memory is the summed RSS of a process tree, daemons included.',
);
try {
  for await (const section of workspace.sections) {
    console.log(formatSection(section));
    sections.push(section);
  }
} catch (error) {
  fail(error);
}

const targets = sections.flatMap((section) => section.targets);
console.log(
  `\n${targets.filter(isMet).length} of ${targets.length} targets met.${path === undefined ? ' Every verdict was as expected.' : ''}`,
);
if (flags.json !== undefined) {
  const record = { workspace: workspace.description, machine, sections };
  const dropOutput = (key: string, value: unknown): unknown =>
    key === 'stdout' || key === 'stderr' ? undefined : value;
  writeFileSync(
    resolve(process.env.INIT_CWD ?? '.', flags.json),
    `${JSON.stringify(record, dropOutput, 2)}\n`,
  );
}

async function chosenWorkspace(): Promise<Workspace> {
  if (path !== undefined || flags.suite === 'gradle') return seededRepository();
  if (flags.suite !== 'mixed') return generatedWorkspace(SUITES[flags.suite]);
  const tree = new MixedTree(flags.files);
  const description = `${flags.files} files in ${tree.modules} npm, Python and Gradle modules`;
  return { description, sections: scaleSections(tree, flags) };
}

function generatedWorkspace({ layouts, define }: SuiteDefinition): Workspace {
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

  return { description: suite.description, sections: generatedSections(suite) };
}

async function* generatedSections(suite: Suite): AsyncGenerator<Section> {
  const root = scratchFolder('bench');
  await suite.create(root);
  const bench = new Bench(suite, flags, root);
  if (flags.startWhen !== undefined) {
    await bench.warmClient();
    for (const peer of suite.peers) await warmPeer(bench, peer);
    await startSignal(flags.startWhen);
  }
  for (const [name, scenario] of Object.entries(SCENARIOS)) {
    const section = flags.scenarios.includes(name) ? await scenario(bench) : undefined;
    if (section !== undefined) yield section;
  }
}

async function seededRepository(): Promise<Workspace> {
  const isGenerated = path === undefined;
  const { repository, name } = await openRepository(path, isGenerated ? 'gradle' : undefined);
  const sectionsFor = {
    vitest: () => jsSections(repository, ECOSYSTEMS.vitest.open(repository), VITEST_RUNNER, flags),
    jest: () => jsSections(repository, ECOSYSTEMS.jest.open(repository), JEST_RUNNER, flags),
    gradle: () =>
      gradleSections(repository, flags, isGenerated ? GENERATED_GRADLE_SPEED_UP : undefined),
    pytest: () => pythonSections(repository, flags),
  };
  return {
    description: `${isGenerated ? '10 Java modules' : repository.root}, seed ${flags.seed}`,
    sections: flags.scenarios.includes('wide')
      ? wideSections(repository, ECOSYSTEMS[name].open(repository), flags)
      : sectionsFor[name](),
  };
}

function fail(error: unknown): never {
  return program.error(error instanceof Error ? error.message : String(error));
}
