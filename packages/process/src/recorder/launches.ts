import childProcess from 'node:child_process';
import fs from 'node:fs';
import { basename, resolve } from 'node:path';
import { attempt } from '@affected/core';
import { before, pathIn, type Listener } from './access.ts';

export const STARTS_CHILD = 'starts a child process';

/** A child that is about to start. A shell's command line is the second of its `args`. */
export interface Launch {
  file: string;
  args: string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
}

/** Gives the variables that make a child report what it uses, or nothing if it cannot. */
export type Follower = (launch: Launch) => Record<string, string> | undefined;

interface Options {
  cwd?: unknown;
  uid?: number;
  gid?: number;
  env?: NodeJS.ProcessEnv;
  shell?: boolean | string;
}

/** As Node.js hands them to a `ChildProcess`. */
interface FinalOptions extends Options {
  file: string;
  args?: string[];
  envPairs?: string[];
}

const { statSync } = fs;

/** Offers each child to `follow`, and reports those that it does not take. */
export function recordLaunches(listener: Listener, follow: Follower): void {
  function variablesFor(
    [file = '', ...args]: string[],
    env: NodeJS.ProcessEnv,
    { cwd, uid, gid }: Options,
  ): NodeJS.ProcessEnv | undefined {
    const launch = { file, args, env, cwd: pathIn(cwd) ?? resolve() };
    // Another user may not be able to read our files.
    const added = (uid ?? gid ?? undefined) === undefined ? follow(launch) : undefined;
    if (!added) listener({ kind: 'blind', why: STARTS_CHILD, ...namedIn(launch) });
    return added && { ...flattened(env), ...added };
  }

  before(childProcess.ChildProcess.prototype, 'spawn', ([given]) => {
    const options = given as FinalOptions;
    const pairs = (options.envPairs ?? []).map((pair) => pair.split(/=(.*)/s, 2));
    const words = [options.file, ...(options.args ?? []).slice(1)];
    const env = variablesFor(words, Object.fromEntries(pairs) as NodeJS.ProcessEnv, options);
    if (env) options.envPairs = Object.entries(env).map(([name, value]) => `${name}=${value}`);
  });
  for (const name of ['spawnSync', 'execFileSync', 'execSync']) {
    before(childProcess, name, (args) => {
      const hasList = name !== 'execSync' && (Array.isArray(args[1]) || (!args[1] && args[2]));
      const position = hasList ? 2 : 1;
      const options = Object(args[position]) as Options;
      const words = [args[0], ...(Array.isArray(args[1]) ? (args[1] as unknown[]) : [])].map(
        String,
      );
      const shell = options.shell || name === 'execSync';
      const line = [shell === true ? '/bin/sh' : String(shell), '-c', words.join(' ')];
      const env = variablesFor(shell ? line : words, options.env ?? process.env, options);
      if (env) args[position] = { ...options, env };
    });
  }
}

/** Node.js passes on inherited properties too. */
function flattened(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const all: NodeJS.ProcessEnv = {};
  for (const name in env) all[name] = env[name];
  return all;
}

/** The program, and the files that a command line names. */
export function namedIn({ file, args, cwd }: Launch): { program: string; paths: string[] } {
  const words = [file, ...args].flatMap((text) => [text, ...text.split(/[\s"']+/)]);
  const paths = [...new Set(words)]
    .map((word) => resolve(cwd, word))
    .filter((path) => attempt(() => statSync(path, { throwIfNoEntry: false })?.isFile()));
  return {
    program: basename(words.find((word) => !/\s|^(\/bin\/sh|-c)$/.test(word)) ?? ''),
    paths,
  };
}
