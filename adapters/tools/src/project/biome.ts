import { realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { childOf, parentOf, perFile, relativeTo, type WorkspaceView } from '@affected/core';
import type { Call } from '../execute.ts';
import { setupsOf, type Layout, type Setup } from '../lint/linter.ts';
import { at, dataIn, stringsOf } from './data.ts';
import { above, configsNamed, homesOf } from './files.ts';
import { pathIn, scriptsRunning, wordsOf } from './invocations.ts';
import { findPackage, findProgram, notInstalled } from './programs.ts';

export const BIOME_PACKAGE = '@biomejs/biome';
const CONFIGS = ['biome.json', 'biome.jsonc', '.biome.json', '.biome.jsonc'];
const EXTENSIONS = /\.([cm]?[jt]sx?|jsonc?|css|graphql|gql|vue|svelte|astro|html)$/;
const TAKES_VALUE =
  /^--(config-path|max-diagnostics|reporter|diagnostic-level|log-\w+|colors|only|skip|since|[\w-]+-enabled)$/;

/** The domains and rules that look at other files. Any rule in the nursery may. */
const READS_OTHER_FILES =
  /"(project|types)"\s*:\s*"(all|recommended)"|"(nursery|useArray(Find|SortCompare)|no(Private|Unresolved|Deprecated)Imports|use(ImportExtensions|JsonImportAttributes|ConsistentEnumValueType|ExhaustiveSwitchCases)|no(ImportCycles|UnnecessaryConditions|UntrustedLicenses|(Floating|Misused)Promises))"|"preset"\s*:\s*"all"/;

export const readsOtherFiles = perFile((config) => READS_OTHER_FILES.test(config));

/** Where the project runs one of Biome's `commands`, or has a config that `isOn` for them. */
export function biomeLayout(
  view: WorkspaceView,
  commands: readonly string[],
  ranks: readonly RegExp[],
  isOn: (settings: unknown[]) => boolean,
): Layout {
  const configs = configsNamed(view, CONFIGS);
  const invocations = scriptsRunning(view, 'biome', ranks, ([command = '']) =>
    commands.includes(command),
  ).map(({ dir, runs }) => ({
    dir,
    // Kept as a flag, since the other words are paths.
    runs: runs.map(([command, ...args]) => [`--command=${command}`, ...args]),
  }));
  const homes = homesOf(
    configs.filter((file) => isOn(chainOf(view, file).map((path) => dataIn(view, path)))),
  );
  const setups = setupsOf(invocations, homes, TAKES_VALUE);
  const named = ({ dir, flags }: Setup): string[] =>
    (flags.get('--config-path') ?? [])
      .map((path) => pathIn(dir, path))
      .flatMap((path) => [path, ...CONFIGS.map((name) => childOf(path, name))])
      .filter((path) => view.files.has(path));
  const chains = new Map(
    [...configs, ...setups.flatMap(named)].map((file) => [file, chainOf(view, file)]),
  );
  return {
    setups,
    extensions: EXTENSIONS,
    followsImports: [...chains.values()].flat().some((config) => readsOtherFiles(view, config)),
    configsOf: (folder, setup) =>
      [...above(folder, configs), ...named(setup)].flatMap((file) => chains.get(file) ?? []),
  };
}

/** The config, those that it extends, and their plugins. */
function chainOf(view: WorkspaceView, config: string): string[] {
  const chain = new Set([config]);
  for (const file of chain) {
    const settings = dataIn(view, file);
    const plugins = JSON.stringify(settings ?? '').match(/[^"]+\.grit(?=")/g) ?? [];
    for (const path of [...stringsOf(at(settings, 'extends')), ...plugins])
      if (path !== '//') chain.add(locate(view, file, path));
  }
  return [...chain];
}

function locate({ root }: WorkspaceView, from: string, target: string): string {
  try {
    return relativeTo(root, createRequire(join(root, from)).resolve(target));
  } catch {
    return pathIn(parentOf(from), target);
  }
}

/** The start of a command line that runs the project's Biome under the set-up's config. */
export function biomeCommand(command: string, setup: Setup, call: Call): string[] {
  return [...programOf(setup, call), command, '--colors=off', ...wordsOf(setup, /^--config-path$/)];
}

function programOf({ dir }: Setup, call: Call): string[] {
  const { view, context } = call;
  const installed = findPackage(BIOME_PACKAGE, dir, view);
  if (!installed) return [findProgram('biome', call) ?? notInstalled('Biome')];
  const launcher = realpathSync(join(view.root, installed.dir, 'bin', 'biome'));
  // Where the launcher has but one binary to choose, the start of Node.js is saved.
  const binaries = ['', '-musl'].flatMap((libc) => {
    try {
      return createRequire(launcher).resolve(
        `@biomejs/cli-${process.platform}-${process.arch}${libc}/biome`,
      );
    } catch {
      return [];
    }
  });
  return binaries.length === 1 && !context.env.BIOME_BINARY
    ? binaries
    : [context.node.path, launcher];
}
