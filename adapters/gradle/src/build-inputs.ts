import { homedir } from 'node:os';
import { join } from 'node:path';
import {
  childOf,
  filesByFolder,
  isInert,
  isJsInstallFile,
  type Env,
  type Input,
  type WorkspaceView,
} from '@affected/core';
import { CONFIG_FILE } from '@affected/workspace';
import { discover, textOfScripts } from './discovery.ts';
import type { Model } from './protocol.ts';

/** Gradle reads these itself. */
const OF_GRADLE = ['ORG_GRADLE_PROJECT_*', 'GRADLE_OPTS', 'GRADLE_USER_HOME', 'JAVA_OPTS'];
/** A JVM reads these in native code, where nothing records it. */
const OF_JVM = [
  ...['JAVA_TOOL_OPTIONS', 'JDK_JAVA_OPTIONS', '_JAVA_OPTIONS'],
  ...['TZ', 'LANG', 'LC_*', 'LD_*', 'DYLD_*'],
];
/** Plugins read these to colour their output, and each terminal has its own. */
const OF_TERMINAL = /^(TERM\w*|COLORTERM|WT_SESSION|ANSICON|ConEmu\w+|)$/;
const VARIABLE_IN_SCRIPT = /\b(?:getenv|environmentVariable|System\.env)\W{1,5}([A-Za-z_]\w*)/g;
const COMPUTED_VARIABLE =
  /\b(?:getenv|environmentVariable|System\.env)\b(?!\s*[([]\s*["']\w+["']\s*[)\]]|\.[A-Z_])/;

export function gradleHomeIn(env: Env): string {
  return env.GRADLE_USER_HOME ?? join(env.HOME ?? homedir(), '.gradle');
}

/** What a stored model rests on. `dir` is its build's. */
export function inputsOfModel(model: Model, dir: string, view: WorkspaceView, env: Env): Input[] {
  const { projects, reads } = model;
  // A library that a script calls can read a file unseen, most likely one of these.
  const filesIn = (folder: string): readonly string[] =>
    filesByFolder(view.files).get(folder) ?? [];
  const beside = [
    ...[...new Set(projects.map(({ rootDir }) => rootDir))]
      .flatMap(filesIn)
      .filter((file) => !isInert(file) && !isJsInstallFile(file) && file !== CONFIG_FILE),
    ...projects
      .flatMap((one) => filesIn(one.dir))
      .filter((file) => /\.(properties|toml)$/.test(file)),
  ];
  const files = [
    ...discover(view).logic,
    ...beside,
    ...projects.map(({ script }) => script),
    ...reads.files,
  ];
  const plugins = projects
    .filter(({ isLogic }) => isLogic)
    .flatMap((one) => [
      childOf(one.dir, 'src/main'),
      ...one.compilers
        .filter(({ path }) => !/Test\w*$/.test(path))
        .flatMap(({ sources }) => sources),
    ]);
  return [
    ...[...new Set(files)].map((file): Input => `file:${file}`),
    ...plugins.map((folder): Input => `glob:${folder}`),
    ...reads.probed.map((path): Input => `exists:${path}`),
    ...personalInputs(dir, env),
    ...asVariables([...OF_GRADLE, ...variablesOfScripts(model, view)]),
  ];
}

/** What every pass of the build rests on, beside the files in its reach and what its own JVM read. */
export function inputsOfPasses(model: Model, dir: string, view: WorkspaceView, env: Env): Input[] {
  const { variables, runsProgram } = model.reads;
  // Nothing records what a task reads while it runs.
  const mayReadAny =
    !variables ||
    runsProgram ||
    model.projects.some(({ hasOtherPlugins }) => hasOtherPlugins) ||
    COMPUTED_VARIABLE.test(textOfScripts(view));
  const names = mayReadAny ? ['*'] : variablesOfScripts(model, view);
  return [...personalInputs(dir, env), ...asVariables([...OF_GRADLE, ...OF_JVM, ...names])];
}

/** Settings that are the user's own, and so lie outside the tree. */
function personalInputs(dir: string, env: Env): Input[] {
  const home = gradleHomeIn(env);
  const files = ['gradle.properties', 'init.gradle', 'init.gradle.kts'].map((name) =>
    join(home, name),
  );
  return [
    ...[...files, childOf(dir, 'local.properties')].map((file): Input => `file:${file}`),
    `glob:${join(home, 'init.d')}`,
  ];
}

/** Only the text shows a read that waits until a task runs. */
function variablesOfScripts({ reads }: Model, view: WorkspaceView): string[] {
  return [
    ...(reads.variables ?? []).filter((name) => !OF_TERMINAL.test(name)),
    ...[...textOfScripts(view).matchAll(VARIABLE_IN_SCRIPT)].map(([, name = '']) => name),
  ];
}

function asVariables(names: readonly string[]): Input[] {
  return [...new Set(names)].map((name): Input => `env:${name}`);
}
