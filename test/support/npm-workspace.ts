import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expectExit, runTimed } from './timed-command.ts';
import { installTools } from './tools.ts';

/** Contents by relative path. An object is written as JSON. */
export type Files = Record<string, string | object>;

export const VITEST = { vite: '8.4.6', vitest: '5.1.2' };

export function writeFiles(root: string, files: Files): void {
  for (const [file, content] of Object.entries(files)) {
    const text = typeof content === 'string' ? content : `${JSON.stringify(content, null, 2)}\n`;
    mkdirSync(dirname(join(root, file)), { recursive: true });
    writeFileSync(join(root, file), text);
  }
}

/**
 * Gives a workspace a real install, with links and a lockfile. It starts from a kept copy of the
 * tools, so that every run has the same versions and only the first one downloads.
 */
export async function installWorkspace(root: string, tools: Record<string, string>): Promise<void> {
  const kept = installTools(`workspace-${Object.keys(tools).join('-')}`, tools);
  cpSync(join(kept, 'node_modules'), join(root, 'node_modules'), {
    recursive: true,
    verbatimSymlinks: true,
  });
  const args = ['install', '--prefer-offline', '--ignore-scripts', '--no-audit', '--no-fund'];
  const { NODE_EXTRA_CA_CERTS = '' } = process.env;
  const env = { NODE_EXTRA_CA_CERTS };
  expectExit(await runTimed({ file: 'npm', args, cwd: root, env }), 0, 'npm install');
}

/** Makes `root` a repository of one commit, whose id depends on the files alone. */
export async function commitWorkspace(root: string): Promise<void> {
  const env: Record<string, string> = { GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1' };
  for (const role of ['AUTHOR', 'COMMITTER']) {
    env[`GIT_${role}_NAME`] = 'Example';
    env[`GIT_${role}_EMAIL`] = 'example@example.com';
    env[`GIT_${role}_DATE`] = '2020-01-01T00:00:00Z';
  }
  for (const args of [
    ['init', '-b', 'main'],
    ['add', '-A'],
    ['commit', '-m', 'Start'],
  ]) {
    expectExit(await runTimed({ file: 'git', args, cwd: root, env }), 0, `git ${args[0]}`);
  }
}
