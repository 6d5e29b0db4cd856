import { tmpdir } from 'node:os';
import {
  childOf,
  filesAmong,
  isOutside,
  lineageOf,
  splitInput,
  reaches,
  relativeTo,
  type CodeFact,
  type Env,
  type Fact,
  type Footprint,
  type Input,
  type Task,
  type Usage,
} from '@affected/core';
import { concerns, globMatcher, installRecordsIn, type Mark } from '@affected/workspace';
import { productsOf } from './builds.ts';
import type { Plan } from './plan.ts';
import type { State } from './state.ts';

const ENV_FILES = ['.env', '.env.local', '.env.test', '.env.test.local'];

/** Turns what a run used into its footprint, and lists the inputs that were touched while it ran. */
export function record(
  state: State,
  { project, graph, evidence, builds }: Plan,
  task: Task,
  usage: Usage,
  mark: Mark,
): { footprint: Footprint; touched: string[] } {
  const blind = usage.blind !== undefined;
  const sourceOf = (file: string): Input => `file:${file}`;
  const sources = usage.code.map(({ file }) => sourceOf(file));
  const owners = filesAmong([...sources, ...usage.inputs])
    .filter((path) => project.view.files.has(path))
    .flatMap((path) => graph.ownersOf(path));
  const modules = [
    ...new Set([...graph.closureOf(task.module), ...owners.map(({ name }) => name)]),
  ].sort();
  const declared = modules
    .flatMap((name) => graph.modules.get(name) ?? [])
    .flatMap((module) => project.settingsOf(module).inputs ?? [])
    .map((pattern): Input => `glob:${pattern}`);
  const dir = graph.modules.get(task.module)?.dir ?? '.';
  const built = builds.outputOf([...builds.named(usage.needs), ...builds.declaredFor(task)]);
  const unseen = blind ? [...sources, ...environmentOf(dir), ...built] : [];
  const { env } = project.contextOf(task.module);
  const used = withoutScratch(state, usage, env);
  const inputs = [...new Set([...used, ...declared, ...unseen, ...productsOf(task)])].sort();
  const outputs = new Set([...usage.outputs, ...filesProducedBy(task, state, project)]);

  // What appears outside the tree during a blind run is most likely its child's work.
  const isChildsWork = (path: string): boolean =>
    blind &&
    !project.view.files.has(path) &&
    state.disk.cameOrWentSince(path, mark) &&
    !installRecordsIn(dir).includes(path) &&
    !built.some((input) => concerns(input, new Set([path])));
  const touched = state
    .touched([...inputs, ...sources], mark)
    .filter((path) => !outputs.has(path) && !isChildsWork(path));

  const digestOf = (input: Input): string => state.observer.digest(input, env);
  const footprint = state.records.footprints.share({
    definition: project.definitionOf(task),
    facts: inputs.map((input): Fact => [input, digestOf(input)]),
    code: blind
      ? []
      : usage.code.map((use): CodeFact => ({ ...use, source: digestOf(sourceOf(use.file)) })),
    scope: Object.fromEntries(modules.map((name) => [name, evidence.scopes.save(name, blind)])),
    outputs: [...outputs].filter((path) => !isOutside(path)),
    blind: usage.blind,
    usesService: usage.usesService || undefined,
    needs: usage.needs?.length ? [...new Set(usage.needs)].sort() : undefined,
  });
  return { footprint, touched };
}

/** Outside the root, what any test writes is some tool's cache, and every program changes the temporary folder. */
function withoutScratch({ root, outputs }: State, usage: Usage, env: Env): Input[] {
  outputs.addOutside(usage.outputs.filter(isOutside));
  const tempListing = `dir:${relativeTo(root, env.TMPDIR ?? tmpdir())}`;
  return usage.inputs.filter((input) => {
    const [, path] = splitInput(input);
    return !(isOutside(path) && (input === tempListing || outputs.isOutside(path)));
  });
}

/** With those that it removed from the tree. */
function filesProducedBy(task: Task, state: State, { view }: Plan['project']): string[] {
  if (!task.produces) return [];
  state.disk.sweep();
  const matchers = task.produces.map(globMatcher);
  return [
    ...productsOf(task).flatMap((input) => state.observer.pathsBehind(input)),
    ...[...view.files].filter((file) => matchers.some((matches) => matches(file))),
  ];
}

/** A child inherits every variable, and may load more from files that git ignores. */
function environmentOf(dir: string): Input[] {
  const files = lineageOf(dir).flatMap((folder) => ENV_FILES.map((name) => childOf(folder, name)));
  return ['env:*', ...files.map((file): Input => `file:${file}`)];
}

/** The files of the tree, then or now, that were touched since the mark. Follows a sweep. */
export function touchedInTree(state: State, { project }: Plan, mark: Mark): string[] {
  return state.disk
    .allTouchedSince(mark)
    .filter((path) => project.view.files.has(path) || state.tree.files.has(path));
}

/** Those of the paths that a blind run could have used. */
export function inScope(
  { graph }: Plan,
  { scope, blind }: Footprint,
  paths: readonly string[],
): string[] {
  if (blind === undefined) return [];
  return paths.filter((path) =>
    graph.ownersOf(path).some((owner) => owner.name in scope && reaches(path, owner)),
  );
}
