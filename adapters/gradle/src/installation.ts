import { existsSync, readdirSync, readFileSync, realpathSync } from 'node:fs';
import { basename, delimiter, dirname, join } from 'node:path';
import { childOf, digestOf, type Env, type WorkspaceView } from '@affected/core';
import { execa } from 'execa';
import * as z from 'zod';
import { gistOf } from './build-errors.ts';
import { inScratchFolder, shipped } from './toolkit.ts';

const IS_WINDOWS = process.platform === 'win32';
const DOWNLOAD_MS = 10 * 60_000;

/** The programs that the user's own `./gradlew` or `gradle` would run on. */
export interface Launcher {
  java: string;
  command: [program: string, ...args: string[]];
  /** Changes when either is another version. */
  identity: string;
}

export function launcherOf(view: WorkspaceView, dir: string, env: Env): Launcher {
  const java = findJava(env);
  const wrapper = childOf(dir, IS_WINDOWS ? 'gradlew.bat' : 'gradlew');
  if (view.exists(wrapper)) {
    const script = join(view.root, wrapper);
    const version = view.digest(`file:${childOf(dir, 'gradle/wrapper/gradle-wrapper.properties')}`);
    // A checkout or an archive can lose the executable bit.
    const command: Launcher['command'] = IS_WINDOWS ? [script] : ['sh', script];
    return { java, command, identity: digestOf([java, version]) };
  }
  const gradle = findIn(foldersOnPath(env), IS_WINDOWS ? 'gradle.bat' : 'gradle');
  if (!gradle) throw new Error(`Gradle is not installed: there is no ${wrapper}, and none on PATH`);
  return { java, command: [gradle], identity: digestOf([java, realpathSync(gradle)]) };
}

function findJava(env: Env): string {
  const { JAVA_HOME } = env;
  const folders = JAVA_HOME ? [join(JAVA_HOME, 'bin')] : foldersOnPath(env);
  const java = findIn(folders, IS_WINDOWS ? 'java.exe' : 'java');
  // A version manager's shim tells by its own name what to run.
  if (java) return basename(realpathSync(java)) === basename(java) ? realpathSync(java) : java;
  throw new Error(
    JAVA_HOME
      ? `Gradle needs a JDK, and JAVA_HOME (${JAVA_HOME}) holds none`
      : 'Gradle needs a JDK: install one, and set JAVA_HOME or put java on PATH',
  );
}

function foldersOnPath(env: Env): string[] {
  return (env.PATH ?? env.Path ?? '').split(delimiter).filter(Boolean);
}

function findIn(folders: readonly string[], name: string): string | undefined {
  return folders.map((folder) => join(folder, name)).find((path) => existsSync(path));
}

/** The folder of the Gradle distribution. A wrapper or a shim is asked once, and may download it. */
export async function homeOf(
  { command: [program, ...args], identity }: Launcher,
  view: WorkspaceView,
  dir: string,
  env: Env,
  signal: AbortSignal,
): Promise<string> {
  const key = `gradle home ${identity} ${env.GRADLE_USER_HOME ?? ''}`;
  const known = [
    dirname(dirname(realpathSync(args[0] ?? program))),
    view.notes.read(key, z.string()),
  ];
  const home = known.find((folder) => folder !== undefined && isDistribution(folder));
  if (home) return home;

  return inScratchFolder(view, async (scratch) => {
    const reply = join(scratch, 'home');
    const { all } = await execa(
      program,
      [...args, '--init-script', shipped('locate.gradle'), `-Daffected.reply=${reply}`, '--quiet'],
      {
        cwd: join(view.root, dir),
        env,
        extendEnv: false,
        stdin: 'ignore',
        all: true,
        reject: false,
        timeout: DOWNLOAD_MS,
        cancelSignal: signal,
      },
    );
    if (!existsSync(reply)) throw new Error(`Gradle could not be started: ${gistOf(all)}`);
    const located = readFileSync(reply, 'utf8');
    view.notes.write(key, located);
    return located;
  });
}

function isDistribution(folder: string): boolean {
  const lib = join(folder, 'lib');
  return existsSync(lib) && readdirSync(lib).some((name) => name.startsWith('gradle-tooling-api-'));
}
