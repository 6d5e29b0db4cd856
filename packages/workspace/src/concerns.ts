import {
  isOutside,
  lineageOf,
  parentOf,
  perObject,
  splitInput,
  stemOf,
  type Input,
} from '@affected/core';
import { globMatcher } from './observer.ts';

/** Those of the paths whose change could change the input. The set must stay as it is from then on. */
export function pathsConcerning(input: Input, paths: ReadonlySet<string>): readonly string[] {
  const [kind, subject] = splitInput(input);
  const index = indexOf(paths);
  const under = (key: string): string[] => index.get(key) ?? [];
  switch (kind) {
    case 'file':
    case 'exists':
    case 'dir':
      return under(`within:${subject}`);
    case 'stem':
      return [...under(input), ...under(`within:${subject}`)];
    case 'named':
      return under(input);
    case 'glob':
      return index.getOrInsertComputed(input, () => [...paths].filter(globMatcher(subject)));
    case 'env':
      return [];
  }
}

export function concerns(input: Input, paths: ReadonlySet<string>): boolean {
  return pathsConcerning(input, paths).length > 0;
}

const indexOf = perObject((paths: ReadonlySet<string>) => {
  const index = new Map<string, string[]>();
  for (const path of paths) {
    const stem = stemOf(path);
    const keys = [
      ...(isOutside(path) ? [path, parentOf(path)] : lineageOf(path)).map((dir) => `within:${dir}`),
      ...stem.split('/').map((name) => `named:${name}`),
      `stem:${stem}`,
    ];
    for (const key of new Set(keys)) index.getOrInsert(key, []).push(path);
  }
  return index;
});
