import { filesOnStack } from '../hosted/stack.ts';
import { isInstalled } from '../source.ts';
import { RUNNER_CODE } from './bridge.ts';

const STACK_DEPTH = 41;
const FINDS_TSCONFIG = /[\\/]node_modules[\\/](tsconfck|vite-tsconfig-paths)[\\/]/;

/** Whose code is on the stack, ours and Node's aside. */
export function callers(): 'project' | 'library' | 'runner' | 'node' {
  const files = filesOnStack(STACK_DEPTH).filter((file) => !file.startsWith('node:'));
  if (files.some((file) => !isInstalled(file) || file.includes('.vite-temp'))) return 'project';
  if (files.some((file) => !RUNNER_CODE.test(file))) return 'library';
  return files.length > 0 ? 'runner' : 'node';
}

/** Whether code other than Vitest's is on the stack, and is not looking for tsconfig files, which we watch ourselves. */
export function isPluginCalling(): boolean {
  const files = filesOnStack(STACK_DEPTH).filter((file) => !file.startsWith('node:'));
  return (
    files.some((file) => !RUNNER_CODE.test(file)) &&
    !files.some((file) => FINDS_TSCONFIG.test(file))
  );
}
