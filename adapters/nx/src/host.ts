// A process that asks the Nx installed at its working directory for the project graph.
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { messageOf, perObject } from '@affected/core';
import { serve } from '@affected/process/serve';
import picomatch from 'picomatch';
import type { Answer, NxProject, NxTarget } from './protocol.ts';

// The parts of `@nx/devkit` that are used. It is the workspace's own, so it is no dependency of ours.
type Dependency = string | { target: string; projects?: string | string[]; dependencies?: boolean };
interface TargetConfiguration {
  executor?: string;
  options?: Record<string, unknown>;
  configurations?: Record<string, Record<string, unknown>>;
  defaultConfiguration?: string;
  outputs?: string[];
  dependsOn?: Dependency[];
  continuous?: boolean;
}
interface ProjectNode {
  name: string;
  data: { root: string; tags?: string[]; targets?: Record<string, TargetConfiguration> };
}
interface ProjectGraph {
  nodes: Record<string, ProjectNode>;
  dependencies: Record<string, { target: string }[]>;
}
interface Devkit {
  createProjectGraphAsync(options: { exitOnError: boolean }): Promise<ProjectGraph>;
  getOutputsForTargetAndConfiguration(task: object, overrides: object, node: ProjectNode): string[];
}

const require = createRequire(join(process.cwd(), 'package.json'));

function isInstalled(name: string): boolean {
  try {
    return Boolean(require.resolve(`${name}/package.json`));
  } catch {
    return false;
  }
}

async function graph(): Promise<Answer> {
  if (!isInstalled('nx'))
    return { trouble: 'Nx is not installed; install the dependencies', isInstalled: false };
  try {
    // `@nx/devkit` passes these on from `nx`, which many workspaces install alone.
    const from = isInstalled('@nx/devkit') ? '@nx/devkit' : 'nx/src/devkit-exports';
    const devkit = require(from) as Devkit;
    const found = await devkit.createProjectGraphAsync({ exitOnError: false });
    const { version } = require('nx/package.json') as { version: string };
    const projects = Object.values(found.nodes).map((node) => projectOf(devkit, found, node));
    return { version, projects };
  } catch (error) {
    const causes = (error as { getErrors?: () => unknown[] }).getErrors?.() ?? [error];
    const trouble = `Nx cannot make the project graph: ${causes.map(messageOf).join('\n')}`;
    return { trouble, isInstalled: true };
  }
}

function projectOf(devkit: Devkit, found: ProjectGraph, node: ProjectNode): NxProject {
  const { name, data } = node;
  const targetOf = (target: string, config: TargetConfiguration): NxTarget => {
    const configuration = config.defaultConfiguration;
    const options = { ...config.options, ...config.configurations?.[configuration ?? ''] };
    // Without these, Nx guesses at folders such as `public`.
    const hasOutputs = config.outputs !== undefined || options.outputPath !== undefined;
    const task = { project: name, target, configuration };
    return {
      executor: config.executor ?? 'nx:noop',
      options,
      outputs: hasOutputs ? devkit.getOutputsForTargetAndConfiguration(task, {}, node) : [],
      dependsOn: (config.dependsOn ?? []).flatMap((one) => expand(found, name, one)),
    };
  };
  return {
    name,
    root: data.root,
    dependencies: (found.dependencies[name] ?? [])
      .map(({ target }) => target)
      .filter((target) => target in found.nodes),
    targets: Object.fromEntries(
      Object.entries(data.targets ?? {})
        .filter(([, config]) => !config.continuous)
        .map(([target, config]) => [target, targetOf(target, config)]),
    ),
  };
}

/** Spells out the short forms, the patterns and the tags of a `dependsOn` entry. */
function expand(found: ProjectGraph, self: string, given: Dependency): NxTarget['dependsOn'] {
  const { target, projects, dependencies } =
    typeof given === 'string' ? parse(found, given) : given;
  const targets = target.includes('*')
    ? targetNamesIn(found).filter((name) => matcherOf(target)(name))
    : [target];
  const isOfDependencies = dependencies ?? projects === 'dependencies';
  const isOwn = projects === undefined || projects === 'self';
  const named = (): string[] => (isOwn ? [self] : matchProjects(found, [projects].flat()));
  const matching = isOfDependencies ? undefined : named();
  return targets.map((name) => ({ target: name, projects: matching }));
}

function parse({ nodes }: ProjectGraph, text: string): Exclude<Dependency, string> {
  if (text.startsWith('^')) return { target: text.slice(1), dependencies: true };
  const [project = '', ...rest] = text.split(':');
  const hasProject = rest.length > 0 && project in nodes;
  return hasProject ? { target: rest.join(':'), projects: [project] } : { target: text };
}

const targetNamesIn = perObject(({ nodes }: ProjectGraph) => [
  ...new Set(Object.values(nodes).flatMap(({ data }) => Object.keys(data.targets ?? {}))),
]);

const matchers = new Map<string, picomatch.Matcher>();
const matches = new Map<string, string[]>();

function matcherOf(pattern: string): (text: string) => boolean {
  return matchers.getOrInsertComputed(pattern, () => picomatch(pattern, { bash: true }));
}

/** Target defaults give every project the same patterns. */
function matchProjects({ nodes }: ProjectGraph, patterns: string[]): string[] {
  const isMatch = ({ name, data }: ProjectNode, pattern: string): boolean =>
    [
      name,
      data.root,
      `directory:${data.root}`,
      ...(data.tags ?? []).map((tag) => `tag:${tag}`),
    ].some((label) => label === pattern || matcherOf(pattern)(label));
  const isWanted = (node: ProjectNode): boolean => {
    const last = patterns.findLast((pattern) => isMatch(node, pattern.replace(/^!/, '')));
    return last === undefined ? Boolean(patterns[0]?.startsWith('!')) : !last.startsWith('!');
  };
  return matches.getOrInsertComputed(patterns.join('\0'), () =>
    Object.values(nodes)
      .filter(isWanted)
      .map(({ name }) => name),
  );
}

serve({ graph });
