import { perObject } from '@affected/core';
import { commandsOf, type Command, type Scripts, type Step } from '@affected/workspace';
import { CannotPrune, prune } from '../script/prune.ts';
import { bareLineOf, lineOf, roleOf, type Role } from '../script/roles.ts';
import { commandsIn, stepsIn } from '../script/steps.ts';

/** Scripts and targets that check, test or fix, and so build nothing. */
export const CHECK_NAMES =
  /^(test|e2e|lint|format|fmt|fix|typecheck|type-check|check(-types)?)(:|$)/;
const ASIDES: Role[] = ['check', 'vitest', 'jest', 'node-test', 'e2e', 'release'];
/** No test loads what these make. */
const BESIDE_A_BUILD =
  /^(husky|docker (build|buildx|push|tag|login)|prisma (migrate|db (push|seed))|drizzle-kit (push|migrate)|sentry-cli)( |$)/;
const FIX_FLAG = /^(--fix|--write|--apply|-w)\b/;

/** A script without the commands that build nothing. */
export interface BuildScript {
  /** What is left of it, each command as one line. */
  lines: string[];
  /** That as shell text, unless the script can run as it is. */
  pruned?: string | undefined;
  /** Why it must not run. */
  refusal?: string | undefined;
}

export function buildScriptOf(scripts: Scripts, name: string, isRoot: boolean): BuildScript {
  // The builds of a root's members are tasks of their own.
  const isWanted = (command: Command): boolean => !isAside(command) && !(isRoot && command.gathers);
  return partOf(stepsIn(scripts, name), isWanted);
}

export function partOf(steps: Step[], isWanted: (command: Command) => boolean): BuildScript {
  const wanted = steps
    .flatMap(({ commands }) => commands)
    .filter((command) => isWanted(command) && roleOf(command) !== 'nothing');
  const lines = wanted.map(lineOf);
  const forbidden = wanted.find(isForbidden);
  if (forbidden) return { lines, refusal: refusalFor(lineOf(forbidden)) };
  try {
    return { lines, pruned: prune(steps, isWanted) };
  } catch (error) {
    if (!(error instanceof CannotPrune)) throw error;
    return { lines, refusal: refusalFor(error.message) };
  }
}

/** Why a task runner's command must not run. It runs all of it, or nothing. */
export function refusalOfTarget(text: string): string | undefined {
  const isUnfit = (command: Command): boolean =>
    isForbidden(command) ||
    ['release', 'e2e'].includes(roleOf(command)) ||
    BESIDE_A_BUILD.test(bareLineOf(command)) ||
    command.words.includes('--watch');
  const unfit = commandsOf({ build: text }, ['build']).find(isUnfit);
  return unfit && refusalFor(lineOf(unfit));
}

/** Every command of a script, each as one line. */
export function linesOf(scripts: Scripts, name: string): string[] {
  return commandsIn(scripts, name).map(lineOf);
}

function refusalFor(line: string): string {
  return `its build also runs "${line}", which a check must not start`;
}

const isForbidden = perObject((command: Command): boolean =>
  ['forbidden', 'container'].includes(roleOf({ ...command, chain: [] })),
);

/** By its program, since a script named `build:browser` or `build:fix-imports` does build. */
const isAside = perObject(({ words, chain, ...rest }: Command): boolean => {
  const plain = { ...rest, chain: [], words: words.filter((word) => !FIX_FLAG.test(word)) };
  return (
    BESIDE_A_BUILD.test(bareLineOf(plain)) ||
    ASIDES.includes(roleOf(plain)) ||
    chain.slice(1).some((name) => CHECK_NAMES.test(name))
  );
});
