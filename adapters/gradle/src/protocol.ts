import * as z from 'zod';

const strings = z.array(z.string());
const outcome = z.enum(['started', 'passed', 'failed', 'skipped']);

/** What jvm/Client.java says during a build. */
export const eventSchema = z.discriminatedUnion('type', [
  /** Gradle's standard error. */
  z.object({ type: z.literal('output'), text: z.string() }),
  z.object({
    type: z.literal('task'),
    task: z.string(),
    outcome,
    /** Why, in Gradle's word: "NO-SOURCE". */
    skipped: z.string(),
    causes: strings,
  }),
  z.object({
    type: z.literal('test'),
    task: z.string(),
    outcome,
    level: z.enum(['case', 'class', 'group']),
    /** The class that Gradle picked, which may be a suite of others. */
    outermost: z.string(),
    className: z.string(),
    method: z.string(),
    traces: strings,
  }),
  /** `causes` is empty if the build succeeded. */
  z.object({ type: z.literal('done'), causes: strings }),
]);
export type BuildEvent = z.infer<typeof eventSchema>;
export type TestEvent = Extract<BuildEvent, { type: 'test' }>;
export type TaskEvent = Extract<BuildEvent, { type: 'task' }>;

const project = z.object({
  /** Unique among the included builds too, like a task's path. */
  path: z.string(),
  dir: z.string(),
  rootDir: z.string(),
  buildDir: z.string(),
  script: z.string(),
  /** Build scripts use its classes. */
  isLogic: z.boolean(),
  /** Plugins that are not Gradle's own. */
  hasOtherPlugins: z.boolean(),
  dependencies: z.array(z.object({ path: z.string(), configuration: z.string() })),
  compilers: z.array(
    z.object({ path: z.string(), sources: strings, hasGenerated: z.boolean().optional() }),
  ),
  tests: z.array(
    z.object({
      path: z.string(),
      /** It belongs to a JVM test suite, or to a JVM target of Kotlin Multiplatform. */
      isSuite: z.boolean(),
      /** The build leaves some tests out of it, by name or tag. */
      isFiltered: z.boolean(),
      compiledBy: strings,
      finalizers: strings,
    }),
  ),
  /** Where the versions lie of each library that it takes as a snapshot or by a range. */
  moving: strings,
  flavors: strings,
  spotless: strings,
  /** Configurations that are named after a formatter. */
  formatters: z.array(z.object({ name: z.string(), jars: strings })),
  detekt: z.object({ sources: strings, inputs: strings }).nullable(),
});

/** What jvm/model.gradle writes. Its paths are absolute; once stored, they are relative to the root. */
export const modelSchema = z.object({
  versions: z.string(),
  projects: z.array(project),
  /** `needs` is null where Gradle could not tell. */
  tasks: z.record(
    z.string(),
    z.object({ needs: strings.nullable(), inputs: strings, runsProgram: z.boolean() }),
  ),
  /** What scripts and plugins looked at. */
  reads: z.object({
    files: strings,
    probed: strings,
    /** Those of the two that were written meanwhile. */
    written: strings,
    /** Null if it may be any. */
    variables: strings.nullable(),
    /** A program inherits every variable. */
    runsProgram: z.boolean(),
  }),
});
export type Model = z.infer<typeof modelSchema>;
export type Project = Model['projects'][number];
export type TestTask = Project['tests'][number];

/** The last part of a task's path. */
export function taskNameOf(path: string): string {
  return path.slice(path.lastIndexOf(':') + 1);
}

export function projectPathOf(task: string): string {
  return task.slice(0, task.lastIndexOf(':')) || ':';
}

export function taskPathIn({ path }: Project, name: string): string {
  return `${path === ':' ? '' : path}:${name}`;
}
