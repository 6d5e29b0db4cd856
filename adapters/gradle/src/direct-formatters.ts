import { delimiter, dirname } from 'node:path';
import type { Env } from '@affected/core';
import { execa } from 'execa';
import { SMALL_JVM } from './toolkit.ts';

const JAVAC_INTERNALS = ['api', 'code', 'file', 'parser', 'tree', 'util'].map(
  (name) => `--add-exports=jdk.compiler/com.sun.tools.javac.${name}=ALL-UNNAMED`,
);
const LIMIT_MS = 30_000;

/** A formatter that a build holds in a configuration, as its own plugin or a `JavaExec` task does. */
export interface DirectFormatter {
  name: string;
  /** Matches its name in a script, and that of its configuration. */
  mention: RegExp;
  files: RegExp;
  /** What follows the classpath, or nothing if the scripts ask for a style that its command lacks. */
  args(scripts: string, path: string, jars: readonly string[]): string[] | undefined;
}

export const DIRECT_FORMATTERS: DirectFormatter[] = [
  {
    name: 'ktfmt',
    mention: /ktfmt/i,
    files: /\.kts?$/,
    args: (scripts) => {
      if (/\b(maxWidth|blockIndent|continuationIndent)\b/.test(scripts)) return undefined;
      const style = /\b(google|kotlinlang|dropbox)-?style\b/i.exec(scripts)?.[1]?.toLowerCase();
      return ['com.facebook.ktfmt.cli.Main', ...(style ? [`--${style}-style`] : []), '-'];
    },
  },
  {
    name: 'ktlint',
    mention: /ktlint/i,
    files: /\.kts?$/,
    args: (_scripts, path, jars) => [
      ...['com.pinterest.ktlint.Main', '--stdin', '--format', '--log-level=none'],
      ...(jars.some((jar) => /ktlint(-cli)?-(0\.|1\.[0-4]\.)/.test(jar))
        ? []
        : [`--stdin-path=${path}`]),
    ],
  },
  {
    name: 'google-java-format',
    mention: /google-?java-?format/i,
    files: /\.java$/,
    args: (scripts) => [
      ...[...JAVAC_INTERNALS, 'com.google.googlejavaformat.java.Main'],
      ...(/\baosp\b/i.test(scripts) ? ['--aosp'] : []),
      '-',
    ],
  },
];

export interface Formatted {
  text?: string | undefined;
  error?: string | undefined;
}

/** Runs in the file's folder, from where `.editorconfig` files are looked for. */
export async function formatWith(
  java: string,
  jars: readonly string[],
  args: readonly string[],
  { path, text, env }: { path: string; text: string; env: Env },
): Promise<Formatted> {
  const { stdout, stderr, exitCode } = await execa(
    java,
    [
      ...SMALL_JVM,
      '-Dfile.encoding=UTF-8',
      '-Dstdout.encoding=UTF-8',
      '-cp',
      jars.join(delimiter),
      ...args,
    ],
    {
      cwd: dirname(path),
      env,
      extendEnv: false,
      input: text,
      reject: false,
      stripFinalNewline: false,
      timeout: LIMIT_MS,
    },
  );
  // ktlint prints the formatted text, and exits with 1, if findings remain that it cannot mend.
  const isWhole = exitCode === 0 || (exitCode === 1 && !/Exception|Error\b/.test(stderr));
  return isWhole && stdout ? { text: stdout } : { error: stderr };
}
