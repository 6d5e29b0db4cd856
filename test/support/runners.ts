import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { installTools } from './tools.ts';

const BABEL = {
  '@babel/plugin-transform-modules-commonjs': '7.29.17',
  '@babel/preset-typescript': '7.29.17',
};

export const RUNNERS = {
  vitest3: { vitest: '3.2.7', 'happy-dom': '21.1.2' },
  vitest4: { vitest: '4.1.12', vite: '8.4.6', prettier: '3.10.3', 'happy-dom': '21.1.2' },
  vitest5: { vitest: '5.1.2', vite: '8.4.6', 'happy-dom': '21.1.2' },
  browser5: { vitest: '5.1.2', vite: '8.4.6', '@vitest/browser-playwright': '5.1.2' },
  plugins: {
    vitest: '4.1.12',
    vite: '8.4.6',
    '@vitest/browser-playwright': '4.1.12',
    '@vitest/coverage-v8': '4.1.12',
    '@vitejs/plugin-vue': '6.1.2',
    'vite-tsconfig-paths': '6.1.1',
    vue: '3.5.49',
  },
  jest28: { jest: '28.1.3' },
  jest29: { jest: '29.7.0', ...BABEL },
  jest30: {
    jest: '30.5.2',
    ...BABEL,
    '@swc/core': '1.16.32',
    '@swc/jest': '0.2.39',
    'ts-jest': '29.4.16',
    typescript: '5.9.3',
  },
  nodeTest: { tsx: '4.23.18' },
};
export type Runner = keyof typeof RUNNERS;

/** The folder whose node_modules holds the runner. */
export function runnerFolder(runner: Runner): string {
  return installTools(runner, RUNNERS[runner]);
}

/** Lets a project's scripts call the runner by name. */
export function linkPrograms(root: string, runner: Runner): void {
  symlinkSync(join(runnerFolder(runner), 'node_modules/.bin'), join(root, 'node_modules/.bin'));
}

export function installRunners(): void {
  for (const runner of Object.keys(RUNNERS)) runnerFolder(runner as Runner);
}
