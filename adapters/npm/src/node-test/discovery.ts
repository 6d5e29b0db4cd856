import { childOf, digestOf, folderOf, type RunContext } from '@affected/core';
import picomatch from 'picomatch';
import type { Discovery } from '../hosted/protocol.ts';
import type { RunnerCall } from '../script/runners.ts';
import { parallelismOf, preloadsIn } from './flags.ts';

const NAMES = '**/{test,test/**/*,test-*,*[._-]test}';

/** The files that `node --test` would run, among those that git does not ignore. */
export function findNodeTests(
  files: ReadonlySet<string>,
  dir: string,
  { args, nodeArgs }: RunnerCall,
  { concurrency }: RunContext,
): Discovery {
  const has = (pattern: RegExp): boolean => nodeArgs.some((flag) => pattern.test(flag));
  const takesTypeScript = !has(/^--no-.*strip-types/) || has(/^--import=tsx$/);
  const isNamedAsTest = picomatch(`${NAMES}.{js,cjs,mjs${takesTypeScript ? ',ts,cts,mts' : ''}}`);
  const matchers = args.map(folderOf).map((arg) => {
    const matches = picomatch(arg);
    return (file: string): boolean => file === arg || matches(file);
  });
  const isTest = (file: string): boolean =>
    args.length === 0 ? isNamedAsTest(file) : matchers.some((matches) => matches(file));

  const prefix = childOf(dir, '');
  const uses = preloadsIn(nodeArgs).map((path) => folderOf(childOf(dir, path)));
  const tests = [...files]
    .filter((file) => file.startsWith(prefix) && !file.includes('node_modules/'))
    .filter((file) => isTest(file.slice(prefix.length)))
    .sort()
    .map((file) => ({ file, projectRoots: [dir], definition: digestOf(uses), uses }));
  return {
    tests,
    hasProjects: false,
    passWithNoTests: true,
    hasCoverageGate: false,
    parallelism: parallelismOf(nodeArgs, concurrency),
  };
}
