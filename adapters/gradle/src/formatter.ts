import { join } from 'node:path';
import {
  childOf,
  digestOf,
  isWithin,
  lineageOf,
  parentOf,
  type Formatter,
  type RunContext,
  type WorkspaceView,
} from '@affected/core';
import * as z from 'zod';
import { gistOf } from './build-errors.ts';
import type { Build } from './build.ts';
import type { Builds } from './builds.ts';
import { DIRECT_FORMATTERS, formatWith, type Formatted } from './direct-formatters.ts';
import { textOfScripts } from './discovery.ts';
import { launcherOf } from './installation.ts';
import { keepImports } from './keep-imports.ts';
import { taskPathIn, type Project } from './protocol.ts';

const SPOTLESS_TASKS: Record<string, string> = {
  java: 'spotlessJava',
  kt: 'spotlessKotlin',
  kts: 'spotlessKotlinGradle',
};
/** Half-done code is left as it is. Every parser names a place in it. */
const UNPARSABLE = /\d+:\d+|ParseE|Can ?not parse|Not a valid Kotlin/i;
const ANSWERS_KEPT = 200;
const BOM = '\uFEFF';

const replySchema = z.object({ text: z.string().optional(), error: z.string().optional() });

interface Job {
  file: string;
  text: string;
  context: RunContext;
  view: WorkspaceView;
}

/** Spotless as the build configures it, or else the build's ktfmt, ktlint or google-java-format. */
export class JvmFormatter implements Formatter {
  readonly #builds: Builds;
  readonly #dropsImports: boolean;
  readonly #answers = new Map<string, string>();

  constructor(builds: Builds, { dropsImports }: { dropsImports: boolean }) {
    this.#builds = builds;
    this.#dropsImports = dropsImports;
  }

  /** A guess from the scripts' text, since only Gradle knows which files a formatter is for. */
  nameFor(file: string, view: WorkspaceView): string | undefined {
    if (!/\.(java|kts?)$/.test(file)) return undefined;
    const scripts = textOfScripts(view);
    if (/spotless/i.test(scripts)) return 'Spotless';
    return DIRECT_FORMATTERS.find(({ files, mention }) => files.test(file) && mention.test(scripts))
      ?.name;
  }

  async format(
    file: string,
    text: string,
    context: RunContext,
    view: WorkspaceView,
  ): Promise<string> {
    if (text.startsWith(BOM)) return BOM + (await this.format(file, text.slice(1), context, view));
    const editorConfig = lineageOf(parentOf(file)).map((dir) =>
      view.digest(`file:${childOf(dir, '.editorconfig')}`),
    );
    const keyOf = (source: string): string => digestOf([file, source, context.epoch, editorConfig]);
    const known = this.#answers.get(keyOf(text));
    if (known !== undefined) return known;

    const formatted = (await this.#format({ file, text, context, view })) ?? text;
    const answer = this.#dropsImports ? formatted : keepImports(text, formatted);
    if (this.#answers.size >= ANSWERS_KEPT) this.#answers.clear();
    for (const source of [text, answer]) this.#answers.set(keyOf(source), answer);
    return answer;
  }

  /** The adapter closes the builds. */
  async close(): Promise<void> {}

  async #format(job: Job): Promise<string | undefined> {
    // What keeps Gradle from describing the build is the check's to report.
    const { build, model } = (await this.#builds.around(job.file, job.view)) ?? {};
    if (!build || !model) return undefined;
    const around = model.projects
      .filter(({ dir }) => isWithin(dir, job.file))
      .sort((a, b) => b.dir.length - a.dir.length);
    const name = SPOTLESS_TASKS[job.file.replace(/.*\./, '')] ?? '';
    const tasks = around.flatMap((one) =>
      one.spotless.includes(name) ? taskPathIn(one, name) : [],
    );
    return tasks.length > 0 ? withSpotless(tasks, build, job) : directly(around, build, job);
  }
}

async function withSpotless(
  tasks: string[],
  { gradle }: Build,
  { file, text, context, view }: Job,
): Promise<string | undefined> {
  const request = { file: join(view.root, file), text };
  const { reply, causes, output } = await gradle.invoke({
    view,
    env: context.env,
    script: 'run.gradle',
    tasks,
    request: () => Object.fromEntries(tasks.map((task) => [task, request])),
    isUrgent: true,
  });
  if (reply !== undefined) return textIn(replySchema.parse(JSON.parse(reply)), 'Spotless');
  if (causes.length > 0) throw new Error(`Spotless failed: ${gistOf(output || causes.join('\n'))}`);
  return undefined;
}

async function directly(
  around: readonly Project[],
  build: Build,
  { file, text, context: { env }, view }: Job,
): Promise<string | undefined> {
  const isCompiled = around.some(({ compilers }) =>
    compilers.some(({ sources }) => sources.some((root) => isWithin(root, file))),
  );
  if (!isCompiled && !file.endsWith('.gradle.kts')) return undefined;
  for (const { name, jars } of around.flatMap(({ formatters }) => formatters)) {
    const tool = DIRECT_FORMATTERS.find(
      ({ files, mention }) => files.test(file) && mention.test(name),
    );
    if (!tool) continue;
    if (jars.length === 0) throw new Error(`Gradle could not fetch ${tool.name}`);
    const path = join(view.root, file);
    const args = tool.args(textOfScripts(view), path, jars);
    const { java } = launcherOf(view, build.dir, env);
    return args && textIn(await formatWith(java, jars, args, { path, text, env }), tool.name);
  }
  return undefined;
}

function textIn({ text, error }: Formatted, tool: string): string | undefined {
  if (error && !UNPARSABLE.test(error)) throw new Error(`${tool} failed: ${gistOf(error)}`);
  return text;
}
