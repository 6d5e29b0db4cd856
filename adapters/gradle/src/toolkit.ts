import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { digestOf, type Env, type WorkspaceView } from '@affected/core';
import { execa } from 'execa';
import { gistOf } from './build-errors.ts';

/** For a JVM that does little, and should start soon. */
export const SMALL_JVM = ['-XX:+UseSerialGC', '-XX:TieredStopAtLevel=1', '-XX:-UsePerfData'];
const SOURCES = ['Client.java', 'Recorder.java', 'Patcher.java'];
/** Tests may run on an older Java than Gradle does. */
const FOR_JAVA_8 = ['-source', '8', '-target', '8', '-Xlint:-options'];

/** Our programs in jvm/, compiled. */
export interface Toolkit {
  /** Holds Patcher, which a test JVM must not find in the jar, and what is made for each JDK. */
  folder: string;
  /** The distribution's own jars, as a classpath. */
  libraries: string;
  asm: string;
  /** The client and the recorder. */
  jar: string;
}

/** One of the files in jvm/, as shipped. */
export function shipped(name: string): string {
  return join(import.meta.dirname, 'jvm', name);
}

/** It is compiled on first use, with the JDK of `java` and against the distribution in `home`. */
export async function toolkitFor(
  java: string,
  home: string,
  view: WorkspaceView,
  env: Env,
): Promise<Toolkit> {
  const sources = SOURCES.map(shipped);
  const lib = join(home, 'lib');
  const libraries = join(lib, '*');
  const build = digestOf([java, home, sources.map((file) => readFileSync(file, 'utf8'))]);
  const folder = join(view.cacheDir, 'gradle', `toolkit-${build}`);
  if (!existsSync(folder)) {
    await inScratchFolder(view, async (scratch) => {
      const run = async (tool: string, args: string[]): Promise<void> => {
        const { failed, code, stderr } = await execa(
          join(dirname(java), tool),
          [...SMALL_JVM.map((flag) => `-J${flag}`), ...args],
          { cwd: scratch, env, extendEnv: false, reject: false },
        );
        if (code === 'ENOENT') throw new Error(`Gradle needs a JDK, and ${java} has no ${tool}`);
        if (failed) throw new Error(`this Gradle or JDK is not supported: ${gistOf(stderr)}`);
      };
      await run('javac', [...FOR_JAVA_8, '-proc:none', '-cp', libraries, '-d', '.', ...sources]);
      await run('jar', ['cfm0', 'affected.jar', shipped('recorder.mf'), 'affected']);
      // Another process may have been quicker.
      if (!existsSync(folder)) renameSync(scratch, folder);
    });
  }
  const asm = readdirSync(lib).find((name) => /^asm-\d/.test(name)) ?? '';
  return { folder, libraries, asm: join(lib, asm), jar: join(folder, 'affected.jar') };
}

/** Gives the work a new folder outside the tree, and removes it afterwards. */
export async function inScratchFolder<T>(
  { cacheDir }: WorkspaceView,
  work: (folder: string) => Promise<T>,
  id: string = randomUUID(),
): Promise<T> {
  const folder = join(cacheDir, 'gradle', `scratch-${id}`);
  mkdirSync(folder, { recursive: true });
  try {
    return await work(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
