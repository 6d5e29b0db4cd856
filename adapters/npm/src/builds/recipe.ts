import { posix } from 'node:path';
import type { Env, WorkspaceView } from '@affected/core';
import type { Target } from '@affected/core/projects';
import { UNKNOWN } from '@affected/workspace';
import type { Package } from '../packages.ts';
import { launchOf, needsNoManager } from '../script/launch.ts';
import { BUILDER } from '../script/roles.ts';
import { chained, stepsIn } from '../script/steps.ts';
import { buildScriptOf, refusalOfTarget } from './script.ts';
import { emitsCode, tsconfigAt, withReferences, type Tsconfig } from './tsconfig.ts';

const TSC_BUILD = /^tsc\s+(?:-b|--build)(\s[\w\s./@-]*)?$/;
const ONLY_COMPILES = /^(tsc|tsgo|rimraf|rm|premove|del-cli|chmod)( |$)/;
/** Yarn expands globs in a way of its own, and a `cd` or `export` in a `pre` script must not carry over. */
const NEEDS_MANAGER = /[*{$`]|\b(cd|export)\s/;

/** How a build is run. */
export interface Recipe {
  argv: string[];
  env: Env;
  dir: string;
  /** Further arguments. Recipes that differ only in these can share one command. */
  projects: string[];
  /**
   * What it reads, if not everything. `types`: it is `tsc` alone, which reads no variable, and of a built
   * dependency only the declarations. `data`: no source file.
   */
  readsOnly?: 'types' | 'data' | undefined;
  /** Why it must not run. */
  refusal?: string | undefined;
}

export function targetRecipe(
  view: WorkspaceView,
  pkg: Package,
  { script = '', command, commandText = '' }: Partial<Target>,
): Recipe | undefined {
  const { dir, isWorkspaceRoot } = pkg.module;
  if (command) {
    const refusal = refusalOfTarget(commandText);
    return { ...command, dir, projects: [], refusal };
  }
  const { lines, pruned, refusal } = buildScriptOf(pkg.manifest.scripts, script, isWorkspaceRoot);
  if (lines.length === 0) return undefined;
  const consistsOf = (...programs: RegExp[]): boolean =>
    lines.every((line) => programs.some((one) => one.test(line)) && !line.includes(UNKNOWN));
  const steps = stepsIn(pkg.manifest.scripts, script);
  const text = chained(steps.map((step) => step.text));
  const isPlain =
    consistsOf(BUILDER, ONLY_COMPILES) && !NEEDS_MANAGER.test(text) && needsNoManager(view, pkg);
  return {
    ...launchOf(view, pkg, script, pruned ?? (isPlain ? text : undefined)),
    dir,
    projects: [],
    readsOnly: consistsOf(ONLY_COMPILES) ? 'types' : undefined,
    refusal,
  };
}

/**
 * The projects that a workspace's root compiles with `tsc -b`, or would if it had a build script.
 * Nothing if its script does more than that.
 */
export function compiledByRoot(view: WorkspaceView, root: Package): Tsconfig[] | undefined {
  const [command = 'tsc -b', ...more] = buildScriptOf(root.manifest.scripts, 'build', true).lines;
  const match = more.length === 0 ? TSC_BUILD.exec(command) : null;
  if (!match) return undefined;
  const words = match[1]?.trim().split(/\s+/) ?? [];
  if (words.some((word) => /^-(?!v$|f$|-(verbose|force|pretty)$)/.test(word))) return undefined;
  const named = words.filter((word) => !word.startsWith('-'));
  return (named.length > 0 ? named : ['.']).flatMap((given) =>
    withReferences(view, tsconfigAt(root.module.dir, given)),
  );
}

/** Compiles `own`, one package's share of the root's projects. */
export function projectsRecipe(pkg: Package, own: readonly Tsconfig[] = []): Recipe | undefined {
  // A config that only lists references emits nothing itself.
  const emits = (config: Tsconfig): boolean =>
    emitsCode(config) && (config.outDir !== undefined || own.length === 1);
  if (!own.some(emits)) return undefined;
  return {
    argv: ['tsc', '-b'],
    env: {},
    dir: pkg.workspace,
    projects: own.filter(emits).map(({ file }) => `./${posix.relative(pkg.workspace, file)}`),
    readsOnly: 'types',
  };
}
