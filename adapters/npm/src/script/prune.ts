import { nameOf } from '@affected/core';
import type { Command, Step } from '@affected/workspace';
import { lineOf, roleOf, type Role } from './roles.ts';
import { chained } from './steps.ts';

/** Flags that make a test command watch, or write snapshots. */
const FORBIDDEN_FLAG =
  /\s(--watch(All)?(=true)?|--update(-?[sS]napshots?)?|--test-update-snapshots)(?=\s|$)/g;
const SHORT_FORMS: [program: RegExp, flags: RegExp][] = [
  [/^(jest(\.js)?|react-scripts|react-app-rewired|craco)$/, /\s-u(?=\s|$)/g],
  [/^vitest$/, /\s(-u|-w)(?=\s|$)|(?<=vitest)\s(watch|dev)(?=\s|$)/g],
  [/^ava$/, /\s-[uw](?=\s|$)/g],
  [/^(_?mocha|tap|tsc|rollup|webpack|babel|swc|vite|tsdown)$/, /\s-w(?=\s|$)/g],
];
/** These are left in a step that they share with a wanted command. */
const HARMLESS: Role[] = ['nothing', 'check', 'build', 'other', 'vitest', 'jest', 'node-test'];

export class CannotPrune extends Error {}

/**
 * The steps' text with only the wanted commands, none of which watches or writes snapshots.
 * Nothing, if they can run as they are.
 */
export function prune(
  steps: readonly Step[],
  isWanted: (command: Command) => boolean,
): string | undefined {
  const text = textOf(steps, isWanted);
  return text === chained(steps.map((step) => step.text)) ? undefined : text;
}

function textOf(steps: readonly Step[], isWanted: (command: Command) => boolean): string {
  return chained(steps.map((step) => pruneStep(step, isWanted)).filter(Boolean));
}

function pruneStep(
  { text, commands, inner }: Step,
  isWanted: (command: Command) => boolean,
): string {
  const real = commands.filter((command) => roleOf(command) !== 'nothing');
  const unwanted = real.filter((command) => !isWanted(command));
  if (real.length > 0 && unwanted.length === real.length) return '';
  const untamed = real.filter((one) => tamed(lineOf(one), one.words) !== lineOf(one));
  if (unwanted.length + untamed.length === 0) return text;
  if (inner) return `(${textOf(inner, isWanted)})`;

  const [stuck] = [
    ...unwanted.filter((command) => !HARMLESS.includes(roleOf(command))),
    // Its flag stands in a script that this step calls.
    ...untamed.filter(({ words }) => !text.includes(words[0] ?? '') || tamed(text, words) === text),
  ];
  if (stuck) throw new CannotPrune(lineOf(stuck));
  return untamed.reduce((rest, { words }) => tamed(rest, words), text);
}

/** The program may follow a wrapper, as in `nyc mocha -w`. */
function tamed(text: string, words: string[]): string {
  const end = words.findIndex((word) => /^-[uw]$/.test(word));
  const programs = words.slice(0, end < 0 ? 1 : end).map(nameOf);
  const [, short = FORBIDDEN_FLAG] =
    SHORT_FORMS.find(([program]) => programs.some((word) => program.test(word))) ?? [];
  return text.replace(FORBIDDEN_FLAG, '').replace(short, '');
}
