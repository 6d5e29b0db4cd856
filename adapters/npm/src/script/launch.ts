import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import {
  childOf,
  perFile,
  perObject,
  type Env,
  type RunContext,
  type WorkspaceView,
} from '@affected/core';
import type { Command } from '@affected/core/projects';
import type { Manifest } from '../manifest.ts';
import type { Package } from '../packages.ts';
import { isPlugAndPlay } from './plug-and-play.ts';

const MANAGERS = {
  'pnpm-lock.yaml': 'pnpm',
  'pnpm-workspace.yaml': 'pnpm',
  'yarn.lock': 'yarn',
  'bun.lock': 'bun',
  'bun.lockb': 'bun',
};
const MANAGER_CONFIGS = ['.npmrc', 'pnpm-workspace.yaml', '.yarnrc.yml', 'bunfig.toml'];
const SHAPES_SCRIPTS = /node-?(options|version)|script-?shell|inject|^\s*(plugins:|\[run\])/im;

/** Runs a script through its package manager, or what is left of it through a shell. */
export function launchOf(
  view: WorkspaceView,
  pkg: Package,
  script: string,
  pruned: string | undefined,
): Command {
  if (pruned === undefined) return { argv: [managerOf(view, pkg), 'run', script], env: {} };
  const shell = isPlugAndPlay(view, pkg.module.dir) ? ['yarn', 'exec'] : ['sh', '-c'];
  return { argv: [...shell, pruned], env: scriptVariablesOf(pkg.manifest, script) };
}

/** What every package manager sets for a script. */
export function scriptVariablesOf({ name, version }: Manifest, script: string): Env {
  return {
    npm_lifecycle_event: script,
    ...(name && { npm_package_name: name }),
    ...(version && { npm_package_version: version }),
  };
}

/** What the task runner would add to these variables for the package's tests. */
export function targetVariablesOf({ project }: Package, env: Env): Env {
  const loaded = Object.entries(project?.test?.env ?? {});
  return Object.fromEntries(loaded.filter(([name]) => !Object.hasOwn(env, name)));
}

/** Whether a script would run the same without its package manager, which is slow to start. */
export function needsNoManager(view: WorkspaceView, { workspace, module }: Package): boolean {
  return (
    process.platform !== 'win32' &&
    !isPlugAndPlay(view, module.dir) &&
    !view.exists(childOf(workspace, '.env.yarn')) &&
    !MANAGER_CONFIGS.some((name) => shapesScripts(view, childOf(workspace, name)))
  );
}

const shapesScripts = perFile((config) => SHAPES_SCRIPTS.test(config));
const managersFor = perObject<RunContext, Map<string, string>>(() => new Map());

/** The workspace's own or, where that is not installed, npm. */
function managerOf(view: WorkspaceView, { workspace, module }: Package): string {
  const context = view.contextOf(module);
  return managersFor(context).getOrInsertComputed(workspace, () => {
    const [, manager = 'npm'] =
      Object.entries(MANAGERS).find(([file]) => view.files.has(childOf(workspace, file))) ?? [];
    const isInstalled = [
      join(view.root, workspace, 'node_modules', '.bin'),
      ...(context.env.PATH?.split(delimiter) ?? []),
    ].some((dir) => existsSync(join(dir, manager)));
    return isInstalled ? manager : 'npm';
  });
}
