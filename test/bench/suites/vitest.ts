import { availableParallelism } from 'node:os';
import { basename, join } from 'node:path';
import { execa } from 'execa';
import { nx, startNxDaemon } from '../../recall/js/nx.ts';
import {
  commitWorkspace,
  installWorkspace,
  VITEST,
  writeFiles,
  type Files,
} from '../../support/npm-workspace.ts';
import { runTimed, type Command, type Outcome } from '../../support/timed-command.ts';
import { layeredGraph, range, sharedPackage } from '../layered-graph.ts';
import type { Peer, SuiteDefinition } from '../suite.ts';
import { editSite, packageFiles, packageFolder, projectsConfig } from './vitest-workspace.ts';

export const NX = '24.2.1';
const TURBO = '2.11.20';

/** What a peer adds to the workspace. */
interface Additions {
  tools?: Record<string, string>;
  files?: Files;
  packageManifest?: object;
}
type Create = (root: string, additions?: Additions) => Promise<void>;

export const vitest: SuiteDefinition = {
  layouts: ['projects', 'packages'],
  define({ packages, testsPerPackage, layout }) {
    const graph = layeredGraph(packages);
    const testFileCount = packages * testsPerPackage;
    const create: Create = async (root, { tools, files, packageManifest } = {}) => {
      const devDependencies = { ...VITEST, ...tools };
      const { stdout: npmVersion } = await execa('npm', ['--version']);
      writeFiles(root, {
        'package.json': {
          name: 'bench',
          private: true,
          type: 'module',
          packageManager: `npm@${npmVersion}`,
          workspaces: ['packages/*'],
          devDependencies,
        },
        '.gitignore': 'node_modules/\n.nx/\n.turbo/\n',
        ...(layout === 'projects' && { 'vitest.config.js': projectsConfig }),
        ...packageFiles(graph, testsPerPackage, packageManifest),
        ...files,
      });
      await installWorkspace(root, devDependencies);
      await commitWorkspace(root);
    };
    return {
      description:
        `${packages} packages, ${testFileCount} test files, layout "${layout}". ` +
        `Vitest ${VITEST.vitest}, Nx ${NX}, Turborepo ${TURBO}`,
      create,
      plainRun(root) {
        const folders = layout === 'projects' ? ['.'] : range(packages).map(packageFolder);
        return folders.map((folder) => ({
          ...bin(root, 'vitest', ['run']),
          cwd: join(root, folder),
        }));
      },
      testFileCount,
      leaf: editSite(graph, testsPerPackage, packages - 1),
      shared: editSite(graph, testsPerPackage, sharedPackage(graph)),
      // Each peer is told what changed, as we are, so that none pays for asking git.
      peers: [vitestRelated(create), nxAffected(create), turboRun(create)],
    };
  },
};

/** Without a root config it ignores the packages' own. They are trivial here, so it is still right. */
function vitestRelated(create: Create): Peer {
  return {
    name: 'vitest related',
    create,
    check: (root, site) =>
      bin(root, 'vitest', ['related', site.file, '--run', '--maxWorkers=100%']),
    reportsFailure,
  };
}

function nxAffected(create: Create): Peer {
  const config = {
    analytics: false,
    neverConnectToCloud: true,
    parallel: availableParallelism(),
    targetDefaults: { test: { cache: true, inputs: ['default', '^default'] } },
  };
  // A direct command saves Nx the start of npm for each package.
  const target = { command: 'vitest run', options: { cwd: '{projectRoot}' } };
  return {
    name: 'nx affected',
    async create(root) {
      const packageManifest = { nx: { includedScripts: [], targets: { test: target } } };
      await create(root, { tools: { nx: NX }, files: { 'nx.json': config }, packageManifest });
      await startNxDaemon(root);
    },
    check: (root, site) =>
      nx(root, ['affected', '-t', 'test', `--files=${site.file}`, '--outputStyle=static']),
    reportsFailure,
    async residentPids(root) {
      const { stdout } = await runTimed(nx(root, ['daemon']));
      const pid = /Process ID: (\d+)/.exec(stdout)?.[1];
      if (pid === undefined) throw new Error(`The Nx daemon is not running:\n${stdout}`);
      return [Number(pid)];
    },
  };
}

/** `turbo run` no longer uses a daemon. */
function turboRun(create: Create): Peer {
  const env = { TURBO_TELEMETRY_DISABLED: '1', TURBO_NO_UPDATE_NOTIFIER: '1' };
  const config = {
    remoteCache: { enabled: false },
    concurrency: String(availableParallelism()),
    // The transit task puts dependencies into the hash without making tests wait for each other.
    tasks: { transit: { dependsOn: ['^transit'] }, test: { dependsOn: ['transit'] } },
  };
  return {
    name: 'turbo run',
    create: (root) => create(root, { tools: { turbo: TURBO }, files: { 'turbo.json': config } }),
    check: (root, site) => ({
      ...bin(root, 'turbo', ['run', 'test', `--filter=...${site.module}`, '--continue=always']),
      env,
    }),
    reportsFailure,
  };
}

function bin(root: string, name: string, args: string[]): Command {
  return { file: join(root, 'node_modules', '.bin', name), args, cwd: root };
}

function reportsFailure({ stdout, stderr }: Outcome, testFile: string): boolean {
  const lines = `${stdout}\n${stderr}`.split('\n');
  return lines.some((line) => line.includes('FAIL') && line.includes(basename(testFile)));
}
