import { isInert, OUTLINE, type Shape } from '@affected/core';
import type { Unreached } from '@affected/core/explanation';
import { CONFIG_FILE } from '@affected/workspace';
import type { Plan } from '../plan.ts';
import type { State } from '../state.ts';
import { definitionsOf, withoutLayout } from './definitions.ts';
import { filesReadIn, holdingPassOf } from './holding.ts';

/** A function is looked for in the earlier texts of this many files, as it may have been moved. */
const FILES_AT_ONCE = 50;

/** What the tests made of one source file. */
interface Use {
  entered: Set<string>;
  shape: () => Promise<Shape | undefined>;
}

/**
 * The changed code that none of the plan's tests ran. It is advice, so where a footprint cannot
 * tell, nothing is said. `earlierText` gives what the files held before the change.
 */
export async function unreachedCode(
  state: State,
  plan: Plan,
  changed: readonly string[],
  earlierText: (files: string[]) => Promise<string>,
): Promise<Unreached[]> {
  const { project, steps } = plan;
  const ofRunners = new Set(
    steps.flatMap(({ task }) => [
      ...task.uses,
      ...(project.isTest(task) && !task.isAlsoSource ? [task.file] : []),
    ]),
  );
  const sources = changed.filter(
    (file) =>
      project.view.files.has(file) &&
      !(project.isData(file) || isInert(file) || ofRunners.has(file)) &&
      !(file === CONFIG_FILE || /\.(d\.[cm]?ts|pyi)$/.test(file)),
  );
  if (sources.length === 0 || project.suites.length === 0) return [];

  const uses = await usesOf(state, plan, sources);
  const suspects: Unreached[] = [];
  const unloaded: Unreached[] = [];
  for (const [file, use] of uses) {
    const functions = use ? namesNotEntered((await use.shape()) ?? {}, use.entered) : [];
    if (!use) unloaded.push({ file, functions });
    else if (functions.length > 0) suspects.push({ file, functions });
  }

  const edited: Unreached[] = [];
  while (suspects.length > 0) {
    const some = suspects.splice(0, FILES_AT_ONCE);
    const before = withoutLayout(await earlierText(some.map(({ file }) => file)));
    for (const { file, functions } of some) {
      const lines = (project.view.read(file) ?? '').split('\n');
      const isEdited = (name: string): boolean =>
        definitionsOf(name, lines).some((text) => !before.includes(withoutLayout(text)));
      edited.push({ file, functions: functions.filter(isEdited) });
    }
  }
  return [...edited.filter(({ functions }) => functions.length > 0), ...unloaded];
}

/** Has no entry for a file that a test may have used unseen, and an empty one for a file that none loaded. */
async function usesOf(
  state: State,
  plan: Plan,
  files: string[],
): Promise<Map<string, Use | undefined>> {
  const { graph, evidence } = plan;
  const uses = new Map<string, Use | undefined>(files.map((file) => [file, undefined]));
  const unseeing = new Set<string>();
  for (const step of plan.steps) {
    const { task, suite, result } = step;
    if (!plan.project.isTest(task) || result.status === 'excluded') continue;
    const footprint = await holdingPassOf(state, plan, step);
    if (!footprint || footprint.code.length === 0) {
      unseeing.add(task.module);
      continue;
    }
    for (const file of filesReadIn(footprint)) uses.delete(file);
    for (const code of footprint.code.filter(({ file }) => uses.has(file))) {
      const use = uses.get(code.file) ?? {
        entered: new Set<string>(),
        shape: () => evidence.shapeOf(task, suite, footprint, code).catch(() => undefined),
      };
      for (const key of Object.keys(code.parts)) use.entered.add(key);
      uses.set(code.file, use);
    }
  }
  const unseenModules = new Set([...unseeing].flatMap((module) => [...graph.closureOf(module)]));
  for (const file of files)
    if (graph.ownersOf(file).some(({ name }) => unseenModules.has(name))) uses.delete(file);
  return uses;
}

/** A callback carries the name of the function around it, so a name counts only if none of its parts ran. */
function namesNotEntered(shape: Shape, entered: ReadonlySet<string>): string[] {
  const parts = Object.entries(shape).filter(([key, { name }]) => key !== OUTLINE && name !== '');
  const ran = new Set(parts.flatMap(([key, { name }]) => (entered.has(key) ? [name] : [])));
  return [...new Set(parts.map(([, { name }]) => name))].filter((name) => !ran.has(name));
}
