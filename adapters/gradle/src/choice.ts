import { childOf, unverified, type Ending, type ModuleSettings } from '@affected/core';
import { taskNameOf, taskPathIn, type Model, type Project, type TestTask } from './protocol.ts';
import { taskGraphOf } from './task-graph.ts';

const ON_DEVICE = /^connected|AndroidTest$|DeviceTest$/;
const ANDROID_UNIT_TEST = /^test(\p{Lu}\w*)UnitTest$/u;
/** Suites that start a browser, a device, a container or a benchmark. */
const HEAVY =
  /e2e|endToEnd|browser|selenium|device|container|docker|bench|perf|(?<!up|down|pay|re)load(?!er)|stress/i;

/** One of a project's test tasks that we run, or that we say we leave out. */
export interface Choice {
  test: TestTask;
  /** The folders that its tests are written in. */
  testRoots: string[];
  leftOut: Ending | undefined;
}

export interface Wishes {
  own: ModuleSettings;
  /** The root project's variant, which holds for every project that has it. */
  commonVariant: string | undefined;
  kinds: readonly string[];
}

export function chooseTests(project: Project, model: Model, wishes: Wishes): Choice[] {
  const asked = [...(wishes.own.include ?? []), ...wishes.kinds];
  const variant = variantOf(project, wishes);
  const choice = (test: TestTask, leftOut?: Ending): Choice => ({
    test,
    testRoots: testRootsOf(test, project, model),
    leftOut,
  });
  const [anyUnitTest] = project.tests.filter((test) => variantIn(test) !== undefined);
  const variants = variantsOf(project);
  const mistyped =
    anyUnitTest && !variants.includes(variant)
      ? [choice(anyUnitTest, unverified(`no variant "${variant}"; try ${variants.join(' or ')}`))]
      : [];

  return project.tests
    .flatMap((test) => {
      const name = taskNameOf(test.path);
      if (ON_DEVICE.test(name)) return [];
      if (asked.includes(name)) return [choice(test)];
      if (variantIn(test) !== undefined) return variantIn(test) === variant ? [choice(test)] : [];
      const isUsual =
        name === 'testAndroidHostTest' || test.isSuite || runByTest(project, model).has(test.path);
      if (isUsual && !HEAVY.test(name)) return [choice(test)];
      const note = `${test.path} is left out; to run it, list "${name}" under "include"`;
      return [choice(test, { status: 'excluded', failures: [], note })];
    })
    .concat(mistyped);
}

/** The tasks that the project's `test` brings along, and that one itself. */
function runByTest(project: Project, { tasks }: Model): Set<string> {
  const paths = new Set([taskPathIn(project, 'test')]);
  for (const path of paths) {
    const finalizers = project.tests.find((test) => test.path === path)?.finalizers ?? [];
    for (const next of [...(tasks[path]?.needs ?? []), ...finalizers]) paths.add(next);
  }
  return paths;
}

/** The default is the first debug variant by name. */
export function variantOf(project: Project, { own, commonVariant }: Wishes): string {
  const variants = variantsOf(project);
  const preferred = [commonVariant, 'debug', variants.find((name) => name.endsWith('Debug'))];
  return (
    own.variant ??
    [...preferred, variants[0]].find((name) => name !== undefined && variants.includes(name)) ??
    ''
  );
}

function variantsOf({ tests }: Project): string[] {
  return tests.flatMap((test) => variantIn(test) ?? []).sort();
}

export function variantIn({ path, isSuite }: TestTask): string | undefined {
  const name = isSuite ? undefined : ANDROID_UNIT_TEST.exec(taskNameOf(path))?.[1];
  return name && name.charAt(0).toLowerCase() + name.slice(1);
}

export function capitalized(name: string): string {
  return name.charAt(0).toUpperCase() + name.slice(1);
}

function testRootsOf(test: TestTask, project: Project, model: Model): string[] {
  const declared = test.compiledBy.flatMap((task) => taskGraphOf(model).sourcesOf(task));
  const variant = variantIn(test);
  return [...new Set([...declared, ...(variant ? androidTestRoots(project, variant) : [])])];
}

/** Plugins such as Hilt put a task of their own between the compilers and the tests. */
function androidTestRoots({ dir, flavors, compilers }: Project, variant: string): string[] {
  const parts: string[] = [];
  let rest = capitalized(variant);
  const longestFirst = flavors.map(capitalized).sort((a, b) => b.length - a.length);
  for (let part; (part = longestFirst.find((name) => rest.startsWith(name)));) {
    parts.push(part);
    rest = rest.slice(part.length);
  }
  const suffixes = ['', ...parts, parts.join(''), rest, capitalized(variant)];
  const prefix = `compile${capitalized(variant)}UnitTest`;
  return [
    ...compilers
      .filter(({ path }) => taskNameOf(path).startsWith(prefix))
      .flatMap(({ sources }) => sources),
    ...suffixes.flatMap((suffix) =>
      ['java', 'kotlin'].map((language) => childOf(dir, `src/test${suffix}/${language}`)),
    ),
  ];
}
