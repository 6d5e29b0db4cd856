// Installs the development dependencies with pnpm. Plain JavaScript, since nothing is installed yet.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const PNPM = 'pnpm@12.31.0';
const root = join(import.meta.dirname, '..');
const stamp = join(root, 'node_modules', '.installed-lockfile');
const lockfile = readFileSync(join(root, 'pnpm-lock.yaml'), 'utf8');

// `prepare` passes --keep: it runs inside another install, whose node_modules must stay.
const ready = process.argv.includes('--keep')
  ? existsSync(join(root, 'node_modules', 'tsx'))
  : existsSync(stamp) && readFileSync(stamp, 'utf8') === lockfile;

if (!ready) {
  const install = [
    'install',
    '--frozen-lockfile',
    '--ignore-scripts',
    '--prod=false',
    '--config.confirm-modules-purge=false',
  ];
  // Under `npm install -g`, these would send the build tools to the global folder.
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^npm_config_(global|location|prefix|dry_run)$/i.test(name),
  );
  const { status } = spawnSync('npx', ['--yes', PNPM, ...install], {
    cwd: root,
    env: Object.fromEntries(inherited),
    stdio: ['ignore', 2, 2],
    shell: process.platform === 'win32',
  });
  if (status !== 0) process.exit(status ?? 1);
  writeFileSync(stamp, lockfile);
}
