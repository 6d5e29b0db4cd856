import {
  childOf,
  digestOf,
  folderOf,
  groupBy,
  isOutside,
  lineageOf,
  messageOf,
  nameOf,
  parentOf,
  perObject,
  type Module,
  type WorkspaceView,
} from '@affected/core';
import type { Command, RunnerProject, RunnerProjects } from '@affected/core/projects';
import { installRecordsIn } from '@affected/workspace';
import picomatch from 'picomatch';
import { parse as parseYaml } from 'yaml';
import * as z from 'zod';
import { EMPTY_MANIFEST, parseManifest, type Manifest } from './manifest.ts';
import { withModules, withProjects } from './modules.ts';
import { isRunnerScript, testScriptOf } from './test-script.ts';

const PNPM_WORKSPACE = 'pnpm-workspace.yaml';
/** One of these makes a nested package a project of its own; without, it may be a fixture or an example. */
const PROJECT_MARKERS = [
  'package-lock.json',
  'yarn.lock',
  'pnpm-lock.yaml',
  'bun.lock',
  'bun.lockb',
  PNPM_WORKSPACE,
];
const DEFINITIONS = new Set(['package.json', ...PROJECT_MARKERS]);
const FIXTURES = /(^|\/)_*(tests?|fixtures?|testdata)_*(\/|$)/;
const SAMPLES = /(^|\/)(examples?|templates?|demos?|playgrounds?)[^/]*(\/|$)/;
const pnpmWorkspaceSchema = z.object({ packages: z.array(z.string()) }).catch({ packages: [] });

export interface Package {
  module: Module;
  manifest: Manifest;
  /** The folder of its workspace's root, which may be its own. */
  workspace: string;
  /** Why its manifest or workspace file cannot be read. */
  broken?: string | undefined;
  /** What a task runner says of it. */
  project?: RunnerProject | undefined;
  /** Runs its tests in place of a `test` script that `package.json` does not have. */
  testCommand?: Command | undefined;
}

export class Packages {
  readonly all: readonly Package[];
  /** Of every manifest, since resolvers cache them. */
  readonly digest: string;
  /** Why the task runner's projects are missing. */
  readonly trouble: string | undefined;
  readonly #byDir: ReadonlyMap<string, Package>;
  readonly #byName: ReadonlyMap<string | undefined, Package[]>;
  readonly #byModule: ReadonlyMap<string, Package>;

  constructor(all: readonly Package[], digest: string, trouble?: string) {
    this.trouble = trouble;
    this.#byModule = new Map(all.map((found) => [found.module.name, found]));
    this.#byName = new Map(
      groupBy(all, ({ manifest }) => manifest.name ?? '').map((group) => [
        group[0].manifest.name,
        group,
      ]),
    );
    this.all = all;
    this.digest = digest;
    this.#byDir = new Map(all.map((found) => [found.module.dir, found]));
  }

  /** The packages that hold the path, the deepest first. */
  around(path: string): Package[] {
    return lineageOf(path).flatMap((dir) => this.#byDir.get(dir) ?? []);
  }

  ownerOf(path: string): Package | undefined {
    if (path === '.' || isOutside(path)) return this.at(path);
    return this.at(path) ?? this.ownerOf(parentOf(path));
  }

  at(dir: string): Package | undefined {
    return this.#byDir.get(dir);
  }

  ofModule(name: string): Package | undefined {
    return this.#byModule.get(name);
  }

  named(name: string): Package[] {
    return this.#byName.get(name) ?? [];
  }
}

/** A digest of the manifests and of what is installed for them. */
export const installStateOf = perObject((view: WorkspaceView, packages: Packages): string => {
  const records = [...new Set(packages.all.map((one) => one.workspace))].flatMap(installRecordsIn);
  return digestOf([packages.digest, records.map((file) => view.digest(`file:${file}`))]);
});

export type Found = Omit<Package, 'module'> & { dir: string; hasMembers: boolean };

const definitionsAmong = perObject((files: ReadonlySet<string>) =>
  [...files].filter((file) => DEFINITIONS.has(nameOf(file))),
);
const digestOfProjects = perObject((runner: RunnerProjects) => digestOf(runner));

export class PackageFinder {
  #packages: Packages | undefined;

  find(view: WorkspaceView, runner?: RunnerProjects): Packages {
    const paths = definitionsAmong(view.files);
    const digest = digestOf([
      paths.map((path) => [path, view.digest(`file:${path}`)]),
      runner && digestOfProjects(runner),
    ]);
    if (this.#packages?.digest !== digest) {
      const dirs = paths
        .filter((path) => ['package.json', PNPM_WORKSPACE].includes(nameOf(path)))
        .map(parentOf);
      const found = withProjects(
        findWorkspaces(view, [...new Set(dirs)]),
        runner?.projects ?? [],
        (dir) => read(view, dir, '.'),
      );
      this.#packages = new Packages(withModules(found), digest, runner?.trouble);
    }
    return this.#packages;
  }
}

function findWorkspaces(view: WorkspaceView, dirs: string[]): Found[] {
  const found = new Map<string, Found>();
  for (const dir of dirs.toSorted((a, b) => lineageOf(a).length - lineageOf(b).length)) {
    if (found.has(dir) || FIXTURES.test(dir)) continue;
    const [outer] = lineageOf(dir).flatMap((above) => found.get(above) ?? []);
    const root = read(view, dir, dir);
    // A workspace leaves a package out on purpose; a plain package above it says nothing of it.
    const isUnclaimed =
      outer?.workspace === outer?.dir &&
      !outer?.hasMembers &&
      !SAMPLES.test(dir) &&
      isRunnerScript(testScriptOf(root.manifest));
    if (
      outer &&
      !isUnclaimed &&
      !PROJECT_MARKERS.some((name) => view.files.has(childOf(dir, name)))
    )
      continue;

    const isMember = memberMatcher(root.patterns);
    const prefix = childOf(dir, '');
    const members = dirs.filter(
      (other) => other !== dir && other.startsWith(prefix) && isMember(other.slice(prefix.length)),
    );
    found.set(dir, { ...root, hasMembers: members.length > 0 });
    for (const member of members) found.set(member, read(view, member, dir));
  }
  // Files above every package still need an owner.
  if (found.size > 0 && !found.has('.')) {
    found.set('.', { dir: '.', workspace: '.', manifest: EMPTY_MANIFEST, hasMembers: true });
  }
  return [...found.values()];
}

function read(view: WorkspaceView, dir: string, workspace: string): Found & { patterns: string[] } {
  const found = { dir, workspace, manifest: EMPTY_MANIFEST, hasMembers: false, patterns: [] };
  const [manifestFile, pnpmFile] = [childOf(dir, 'package.json'), childOf(dir, PNPM_WORKSPACE)];
  try {
    const manifest = parseManifest(manifestFile, view.read(manifestFile) ?? '');
    const patterns = view.files.has(pnpmFile)
      ? pnpmPatterns(pnpmFile, view.read(pnpmFile) ?? '')
      : manifest.workspaces;
    return { ...found, manifest, patterns };
  } catch (error) {
    return { ...found, broken: messageOf(error) };
  }
}

function pnpmPatterns(file: string, text: string): string[] {
  try {
    return pnpmWorkspaceSchema.parse(parseYaml(text)).packages;
  } catch (error) {
    throw new Error(`${file} is not valid YAML: ${messageOf(error).split(':\n')[0]}`, {
      cause: error,
    });
  }
}

function memberMatcher(patterns: string[]): (dir: string) => boolean {
  const excluded = patterns
    .filter((pattern) => pattern.startsWith('!'))
    .map((pattern) => folderOf(pattern.slice(1)));
  const included = patterns.filter((pattern) => !pattern.startsWith('!')).map(folderOf);
  return picomatch(included, { ignore: excluded, dot: true });
}
