import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type * as VitestNode from 'vitest/node';
import { before } from '@affected/process/recorder/access';
import { findRunner, Unavailable } from '../../hosted/installed.ts';
import { preloadsCode } from '../../processes/loaders.ts';
import type { OpenRequest } from '../../hosted/protocol.ts';

const SUPPORTED = [3, 4, 5];
const V3_POOLS = ['forks', 'threads', 'vmForks', 'vmThreads'] as const;

/** The options of Vitest 3 that later versions renamed. */
type PoolOptions = Partial<
  Record<(typeof V3_POOLS)[number], Record<string, unknown> & { execArgv?: string[] }>
>;
type AnyConfig = VitestNode.ResolvedConfig & { poolOptions?: PoolOptions; minWorkers?: number };

export interface Opened {
  vitest: VitestNode.Vitest;
  major: number;
  filters: string[];
  /** How many files the user's config runs at once. */
  parallelism: number;
  /** Whether workers load code of the user's before ours. */
  hasPreloads: boolean;
  hasCoverageGate: boolean;
}

/** Starts the user's Vitest under the user's config, with only what a hook must not do turned off. */
export async function openVitest(
  { args, concurrency }: OpenRequest,
  reporter: object,
): Promise<Opened> {
  const { api, major } = await loadVitest();
  Object.assign(process.env, {
    TEST: 'true',
    VITEST: 'true',
    NODE_ENV: process.env.NODE_ENV ?? 'test',
  });
  const { filter: filters, options: given } = api.parseCLI(['vitest', ...args], {
    allowUnknownOptions: true,
  });
  const { exclude, ...flags } = given;
  for (const name of ['reporter', 'changed', 'shard', 'outputFile', 'inspect', 'inspectBrk'])
    Reflect.deleteProperty(flags, name);
  const options = {
    ...flags,
    ...(exclude && { cliExclude: [exclude].flat() }),
    run: true,
    watch: false,
    ui: false,
    api: false,
    update: false,
    cache: false,
    bail: 0,
    reporters: [reporter],
    coverage: {
      enabled: true,
      provider: 'custom',
      customProviderModule: join(import.meta.dirname, 'vitest-provider.js'),
    },
    // Its key misses inputs, and a warm process has no use for it.
    ...(major === 4 && { experimental: { fsModuleCache: false } }),
    ...(major >= 5 && { fsModuleCache: false }),
  } as VitestNode.CliOptions;
  // Vitest 5 launches browsers ahead of time, until this count reaches its limit.
  const harness = Reflect.get(api, 'PluginHarness') as { prototype: object } | undefined;
  if (harness)
    before(harness.prototype, 'setVitest', (_args, self) =>
      Reflect.set(self as object, '_prewarmedBrowsers', Infinity),
    );
  let hasCoverageGate = false;
  // The user's coverage settings are lost once ours are merged in.
  const noteGate = (given: object): void => {
    const { test } = given as { test?: VitestNode.InlineConfig };
    const coverage = { ...test?.coverage, ...flags.coverage } as Record<string, unknown>;
    hasCoverageGate ||= Boolean(coverage.enabled && coverage.thresholds);
  };
  const vitest = await api.createVitest('test', options, {
    plugins: [
      {
        name: 'affected:coverage-gate',
        enforce: 'pre',
        config: { order: 'pre', handler: noteGate },
      },
    ],
  });
  // Vitest 4 and 5 open a page for each browser project here, tests or not.
  for (const project of vitest.projects) Reflect.set(project, '_standalone', () => {});

  const configs: AnyConfig[] = [
    ...new Set([vitest.config, ...vitest.projects.map(({ config }) => config)]),
  ];
  const flagsOfWorkers = configs.flatMap((config) => [
    config.execArgv ?? [],
    ...V3_POOLS.map((pool) => config.poolOptions?.[pool]?.execArgv ?? []),
  ]);
  const hasPreloads = preloadsCode(flagsOfWorkers.flat());
  const parallelism = Math.max(
    ...vitest.projects.map(({ config }) => workersOf(config, vitest.config)),
    1,
  );
  for (const config of configs) {
    config.snapshotOptions.updateSnapshot = 'none';
    config.bail = 0;
    // Vitest then marks a focused file. Otherwise its other tests look skipped on purpose.
    config.allowOnly = false;
    preloadProbe(config, major);
    if (workersOf(config, vitest.config) > concurrency) limitWorkers(config, concurrency);
  }
  // Under a DOM, Vite serves only the workspace's files, and the provider may be installed elsewhere.
  for (const { vite } of vitest.projects) vite.config.server.fs.allow.push(import.meta.dirname);
  return { vitest, major, filters, parallelism, hasPreloads, hasCoverageGate };
}

/** Whether a worker serves one file only. Vitest 3 keeps the others, and their modules, between runs. */
export function isIsolated(config: AnyConfig): boolean {
  const pool = config.pool as keyof PoolOptions;
  return (
    !pool.startsWith('vm') && (config.poolOptions?.[pool]?.isolate ?? config.isolate) !== false
  );
}

async function loadVitest(): Promise<{ api: typeof VitestNode; major: number }> {
  const { require, version, major } = findRunner('Vitest', 'vitest', SUPPORTED);
  try {
    return {
      api: (await import(pathToFileURL(require.resolve('vitest/node')).href)) as typeof VitestNode,
      major,
    };
  } catch (error) {
    throw new Unavailable(
      'absent',
      `Vitest ${version} does not start on Node.js ${process.version}: ${String(error)}`,
    );
  }
}

function workersOf(config: AnyConfig, rootConfig: AnyConfig): number {
  const pool = {
    ...rootConfig.poolOptions?.[config.pool as keyof PoolOptions],
    ...config.poolOptions?.[config.pool as keyof PoolOptions],
  };
  if (pool.singleFork || pool.singleThread || Reflect.get(config, 'fileParallelism') === false)
    return 1;
  return (
    Number(pool.maxForks ?? pool.maxThreads ?? config.maxWorkers ?? rootConfig.maxWorkers) ||
    Math.max(availableParallelism() - 1, 1)
  );
}

function limitWorkers(config: AnyConfig, limit: number): void {
  Object.assign(config, { maxWorkers: limit, minWorkers: 1 });
  for (const pool of Object.values(config.poolOptions ?? {})) {
    for (const name of ['maxForks', 'minForks', 'maxThreads', 'minThreads'])
      Reflect.deleteProperty(pool, name);
  }
}

function preloadProbe(config: AnyConfig, major: number): void {
  const withProbe = (execArgv: string[] = []): string[] => [
    '--require',
    join(import.meta.dirname, 'vitest-probe.cjs'),
    ...execArgv,
  ];
  if (major > 3) config.execArgv = withProbe(config.execArgv);
  else
    config.poolOptions = Object.fromEntries(
      V3_POOLS.map((pool) => [
        pool,
        {
          ...config.poolOptions?.[pool],
          execArgv: withProbe(config.poolOptions?.[pool]?.execArgv),
        },
      ]),
    );
}
