import { lstatSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { messageOf, UserError } from '@affected/core';
import type { Invocation } from './invocation.ts';

/** How an earlier file of the same option is known. */
const SIGNATURES = { '--junit': '<testsuite', '--html': 'name="generator" content="affected"' };

/** Whether a file's name stands for the command's standard output, which is not the daemon's. */
export function isStdout(typed: string | undefined): boolean {
  return typed === '-' || typed === '/dev/stdout';
}

/**
 * Makes room for a file that an option asks for, and returns what writes it. The last one goes at
 * once, or it would count as a change, and outlive a command that fails.
 */
export function outputFile(
  option: keyof typeof SIGNATURES,
  typed: string,
  { cwd, print }: Invocation,
): (text: string) => void {
  if (isStdout(typed)) return print;
  const path = resolve(cwd, typed);
  const orRefuse = (action: () => void): void => {
    try {
      action();
    } catch (error) {
      throw new UserError(`${option}: cannot write ${typed}: ${messageOf(error)}`);
    }
  };
  orRefuse(() => {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (stats?.isDirectory()) throw new Error('it is a folder');
    // In `--junit src/cart.ts`, the file was meant as a change.
    const head = stats?.isFile() ? readFileSync(path, 'utf8').slice(0, 500) : '';
    if (head.trim() !== '' && !head.includes(SIGNATURES[option]))
      throw new Error('it holds something else');
    if (lstatSync(path, { throwIfNoEntry: false })?.isFile()) rmSync(path);
    mkdirSync(dirname(path), { recursive: true });
  });
  return (text) => orRefuse(() => writeFileSync(path, text));
}
