import { installTools } from './tools.ts';

export const RUNNERS = {
  vitest3: { vitest: '3.2.7', 'happy-dom': '21.0.4' },
  vitest4: { vitest: '4.1.12', vite: '8.4.6', prettier: '3.10.3', 'happy-dom': '21.0.4' },
  vitest5: { vitest: '5.1.2', vite: '8.4.6', 'happy-dom': '21.0.4' },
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
};
export type Runner = keyof typeof RUNNERS;

/** The folder whose node_modules holds the runner. */
export function runnerFolder(runner: Runner): string {
  return installTools(runner, RUNNERS[runner]);
}

export function installRunners(): void {
  for (const runner of Object.keys(RUNNERS)) runnerFolder(runner as Runner);
}
