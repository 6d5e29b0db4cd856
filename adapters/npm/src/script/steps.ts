import { cached, perObject } from '@affected/core';
import { stepsOf, type Command, type Scripts, type Step } from '@affected/workspace';

const parsedIn = perObject<Scripts, Map<string, Step[]>>(() => new Map());

/** A script is parsed once for each state of its manifest. */
export function stepsIn(scripts: Scripts, name: string): Step[] {
  return cached(parsedIn(scripts), name, () => stepsOf(scripts, [name]));
}

export function commandsIn(scripts: Scripts, name: string): Command[] {
  return stepsIn(scripts, name).flatMap(({ commands }) => commands);
}
