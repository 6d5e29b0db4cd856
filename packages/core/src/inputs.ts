import { isAbsolute } from 'node:path';
import { isOutside, relativeTo } from './paths.ts';

/**
 * Something a task looked at, whose present state has a digest.
 *
 * - `file`    a path's bytes, or that it is a folder or absent
 * - `exists`  only whether a path is a file, a folder or absent
 * - `dir`     the names in a folder
 * - `stem`    which extensions a path exists with, as that decides how an import resolves
 * - `named`   every path in the tree with that name, for imports that search several folders
 * - `glob`    the bytes of all files that match a pattern
 * - `env`     a variable; a trailing `*` stands for all with that prefix
 */
export type InputKind = 'file' | 'exists' | 'dir' | 'stem' | 'named' | 'glob' | 'env';
export type Input = `${InputKind}:${string}`;

/** An input with the digest it had. */
export type Fact = readonly [input: Input, digest: string];

/** Kernel files differ on every read and say nothing about the project. */
const UNSTABLE = /^\/(proc|sys|dev)(\/|$)/;
const INSTALLED = /[\\/](node_modules|site-packages)[\\/]/;

/** The input for a path that a runner reported, unless it can be none. */
export function pathInputs(kind: InputKind, absolute: string, root: string): Input[] {
  if (!isAbsolute(absolute) || UNSTABLE.test(absolute)) return [];
  const path = relativeTo(root, absolute);
  // Packages installed elsewhere lie at one place for all worktrees.
  return [`${kind}:${isOutside(path) && INSTALLED.test(path) ? absolute : path}`];
}

export function splitInput(input: Input): [kind: InputKind, subject: string] {
  const colon = input.indexOf(':');
  return [input.slice(0, colon) as InputKind, input.slice(colon + 1)];
}

/** The paths whose bytes are among the inputs. */
export function filesAmong(inputs: Iterable<Input>): string[] {
  return [...inputs].flatMap((input) => (input.startsWith('file:') ? splitInput(input)[1] : []));
}

export function describeChange(input: Input): string {
  const [kind, subject] = splitInput(input);
  switch (kind) {
    case 'file':
      return `uses ${subject}`;
    case 'exists':
      return `looked for ${subject}`;
    case 'dir':
      return `listed ${subject}`;
    case 'stem':
    case 'named':
      return `imports ${subject}, which may resolve differently`;
    case 'glob':
      return `has the input ${subject}`;
    case 'env':
      return `read the variable ${subject}`;
  }
}
