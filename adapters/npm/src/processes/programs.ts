import fs from 'node:fs';
import { basename, delimiter, resolve } from 'node:path';
import { attempt } from '@affected/core';
import type { Access } from '@affected/process/recorder/access';
import type { Launch } from '@affected/process/recorder/launches';
import { realPathOf } from '@affected/process/recorder/own-files';
import { isInstalled } from '../source.ts';

/** A word in which a shell expands nothing, or what joins two commands. */
const TOKEN = /[ \t]*(&&|;|(?:[\w@%+=:,./-]|'[^']*'|"[^"$`\\]*")+)/gy;
/** The flags of Node.js that neither hinder our probe nor use files behind its back. */
const PLAIN_FLAG =
  /^--((no-|trace-|throw-)(warnings|deprecation|uncaught)|disable-warning|enable-source-maps|max.(old|semi).space.size|stack-(size|trace-limit)|expose.gc|unhandled-rejections|dns-result-order|(no-)?experimental-((strip|transform)-types|vm-modules|import-meta-resolve|(require|detect)-module))(=|$)/;
const VALUED_FLAG = /^(-[eprC]|--(eval|print|require|import|conditions|input-type))(=|$)/;

const { accessSync, closeSync, constants, openSync, readSync, statSync } = fs;

/** A command that runs this Node.js, or git. */
export interface Command {
  program: 'node' | 'git';
  args: string[];
  /** What decided that the command leads to this program. */
  accesses: Access[];
}

/** What a child runs. Nothing, unless all of it is certain to be Node.js or git. */
export function commandsOf(launch: Launch): Command[] | undefined {
  const { file, args } = launch;
  const isShell = file === '/bin/sh' && args.length === 2 && args[0] === '-c';
  const lines = isShell ? splitLine(args[1] ?? '') : [[file, ...args]];
  const commands = lines?.map((words) => commandOf(words, launch));
  return commands?.every((command) => command !== undefined) ? commands : undefined;
}

/** Whether the words before a script's name are all flags that we know. */
export function hasPlainFlags([word, ...rest]: readonly string[]): boolean {
  if (word === undefined || word === '--' || word === '-') return true;
  if (!word.startsWith('-')) return word !== 'inspect';
  if (VALUED_FLAG.test(word)) return hasPlainFlags(word.includes('=') ? rest : rest.slice(1));
  return PLAIN_FLAG.test(word) && hasPlainFlags(rest);
}

function splitLine(line: string): string[][] | undefined {
  const tokens = [...line.matchAll(TOKEN)];
  if (tokens.map(([text]) => text).join('') !== line.trimEnd()) return undefined;
  const lines: string[][] = [[]];
  for (const [, token = ''] of tokens) {
    if (token === '&&' || token === ';') lines.push([]);
    else lines.at(-1)?.push(token.replace(/'([^']*)'|"([^"]*)"/g, '$1$2'));
  }
  return lines;
}

function commandOf(
  [name = '', ...args]: string[],
  launch: Launch,
  mayBeScript = true,
): Command | undefined {
  const folders = name.includes('/') ? [''] : (launch.env.PATH ?? '/usr/bin:/bin').split(delimiter);
  const candidates = folders.map((folder) => resolve(launch.cwd, folder, name));
  const position = candidates.findIndex(isExecutable);
  const path = candidates[position];
  if (!path) return undefined;
  const accesses = candidates
    .slice(0, position)
    .map((missed): Access => ({ kind: 'exists', path: missed }));
  const real = realPathOf(path);
  if (real === realPathOf(process.execPath)) return { program: 'node', args, accesses };

  const head = headOf(path);
  const isGit = basename(real) === 'git' && !head.startsWith('#!');
  // A script counts by what runs of it, but a link may be pointed elsewhere.
  if (isGit || (real !== path && !isInstalled(path))) accesses.push({ kind: 'file', path });
  if (isGit) return { program: 'git', args, accesses };
  const line =
    mayBeScript && /^#![ \t]*(?:\/usr\/bin\/env +(?:-S +)?)?([^\r\n]+)\n/.exec(head)?.[1];
  const runner = line && commandOf([...line.trim().split(/ +/), path, ...args], launch, false);
  return runner ? { ...runner, accesses: [...accesses, ...runner.accesses] } : undefined;
}

function isExecutable(path: string): boolean {
  const isFile = attempt(() => statSync(path, { throwIfNoEntry: false })?.isFile());
  return Boolean(isFile && attempt(() => (accessSync(path, constants.X_OK), true)));
}

function headOf(path: string): string {
  const fd = openSync(path, 'r');
  try {
    const bytes = Buffer.alloc(256);
    return bytes.toString('utf8', 0, readSync(fd, bytes));
  } finally {
    closeSync(fd);
  }
}
