import { installTools } from '../support/tools.ts';

export const CHECKERS = {
  current: {
    '@biomejs/biome': '2.6.13',
    eslint: '10.17.0',
    typescript: '6.0.3',
    'typescript-eslint': '8.80.0',
  },
  old: { '@biomejs/biome': '1.9.4', eslint: '8.57.1', 'eslint-plugin-import': '2.32.0' },
  native: { typescript: '7.1.2' },
};
export type Checkers = keyof typeof CHECKERS;

/** The folder whose node_modules holds the tools. */
export function checkersFolder(name: Checkers): string {
  return installTools(`checkers-${name}`, CHECKERS[name]);
}

export default function install(): void {
  for (const name of Object.keys(CHECKERS)) checkersFolder(name as Checkers);
}
