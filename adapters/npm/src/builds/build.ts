import type { Task } from '@affected/core';
import type { Package } from '../packages.ts';
import type { Layout } from './outputs.ts';
import type { Recipe } from './recipe.ts';

export interface Build extends Pick<Task, 'module' | 'file'> {
  key: string;
  pkg: Package;
  target: string;
  recipe: Recipe;
  /** The packages whose output it writes. */
  serves: Layout[];
  /** What it is known to write. */
  outputs: string[];
  /** That, and where builds usually write. */
  produces: string[];
  /** It is a generator that nothing declares. */
  isPresumed: boolean;
}

export function keysOf(builds: readonly Build[]): string[] {
  return [...new Set(builds.map(({ key }) => key))];
}
