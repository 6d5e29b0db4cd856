import { perObject } from '@affected/core';
import { stepsOf, type Command, type Scripts, type Step } from '@affected/workspace';

const parsedIn = perObject<Scripts, Map<string, Step[]>>(() => new Map());

/** With one of these, a step would mask the failure of the one before it, or swallow the next. */
const LOOSER_THAN_AND = /[;\n]|\|\||\s#/;
const QUOTED = /'[^']*'|"[^"]*"/g;

/** A script is parsed once for each state of its manifest. */
export function stepsIn(scripts: Scripts, name: string): Step[] {
  return parsedIn(scripts).getOrInsertComputed(name, () => stepsOf(scripts, [name]));
}

export function commandsIn(scripts: Scripts, name: string): Command[] {
  return stepsIn(scripts, name).flatMap(({ commands }) => commands);
}

/** One command line that stops at the first step to fail, as a package manager does. */
export function chained(steps: readonly string[]): string {
  const enclosed = (text: string): string =>
    LOOSER_THAN_AND.test(text.replace(QUOTED, '')) ? `( ${text}\n)` : text;
  return (steps.length > 1 ? steps.map(enclosed) : steps).join(' && ');
}
