import { realpathSync } from 'node:fs';
import { join, posix } from 'node:path';
import {
  attempt,
  childOf,
  folderOf,
  lineageOf,
  nameOf,
  parentOf,
  relativeTo,
  type WorkspaceView,
} from '@affected/core';
import type { Command, Scripts } from '@affected/workspace';
import { declares } from '../manifest.ts';
import type { Package } from '../packages.ts';
import { launchOf } from '../script/launch.ts';
import { bareLineOf } from '../script/roles.ts';
import { chained, commandsIn, stepsIn } from '../script/steps.ts';
import type { Layout } from './outputs.ts';
import { targetRecipe, type Recipe } from './recipe.ts';
import { partOf } from './script.ts';

const PRISMA = /\bprisma generate\b/;
const FROM_DATA =
  /\b(buf generate|protoc|grpc_tools_node_protoc|openapi-(typescript|ts|generator-cli generate)|orval|peggy|nearleyc|paraglide-js compile)(?![\w/-])/;
const KNOWN = new RegExp(
  `${FROM_DATA.source}|\\b(graphql-codegen|gql-gen|relay-compiler|tsr generate|panda codegen|lingui compile)(?![\\w/-])`,
);
const NAMES = ['codegen', 'generate', 'gen'];
/** What else a script of such a name does: it scaffolds, writes migrations or renders a site. */
const NO_GENERATOR = /migrat|\b(drizzle-kit|plop|hygen|turbo|nx|ng|nest|nux[it]|hexo|prisma)\b/;
const PRISMA_DEFAULTS = ['prisma/schema.prisma', 'schema.prisma', 'prisma.config.ts'];
const PLAIN_PRISMA: Scripts = { generate: 'prisma generate' };
const PRISMA_OUTPUT = /^\s*output\s*=\s*"([^"]+)"/gm;

/** Writes code that the project expects people to bring up to date by hand. */
export interface Generator {
  /** The script that it is found in. */
  script: string;
  recipe: Recipe;
  outputs: string[];
}

/** As the package's scripts call it, else plain. Its client hides among the installed packages. */
export function prismaOf(view: WorkspaceView, { pkg, files }: Layout): Generator | undefined {
  const { module, manifest } = pkg;
  const isDefault = (): boolean =>
    PRISMA_DEFAULTS.some((name) => view.files.has(childOf(module.dir, name)));
  const found =
    callOf(view, pkg, manifest.scripts, PRISMA) ??
    (declares(manifest, 'prisma') && isDefault()
      ? callOf(view, pkg, PLAIN_PRISMA, PRISMA)
      : undefined);
  if (!found) return undefined;
  const named = files
    .filter((file) => file.endsWith('.prisma'))
    .flatMap((schema) =>
      [...(view.read(schema) ?? '').matchAll(PRISMA_OUTPUT)].map(([, path = '']) =>
        folderOf(posix.join(parentOf(schema), path)),
      ),
    );
  return {
    script: found.script,
    // It asks no server for a newer version.
    recipe: { ...found.recipe, env: { ...found.recipe.env, CHECKPOINT_DISABLE: '1' } },
    outputs: named.length > 0 ? named : defaultClientOf(view, module.dir),
  };
}

/** A script that is named for it, else a well-known program in any script. */
export function otherGeneratorOf(view: WorkspaceView, pkg: Package): Generator | undefined {
  const { scripts } = pkg.manifest;
  const generates = (command: Command): boolean =>
    !command.gathers && !NO_GENERATOR.test(bareLineOf(command).replace(PRISMA, ''));
  const script = NAMES.find((name) => {
    const commands = commandsIn(scripts, name);
    return commands.every(generates) && commands.some((one) => !PRISMA.test(bareLineOf(one)));
  });
  if (script === undefined) return callOf(view, pkg, scripts, KNOWN);
  const recipe = targetRecipe(view, pkg, { script });
  return recipe && { script, recipe, outputs: [] };
}

/** What is left of the shortest script that runs the program, without its other commands. */
function callOf(
  view: WorkspaceView,
  pkg: Package,
  scripts: Scripts,
  program: RegExp,
): Generator | undefined {
  const isCall = (command: Command): boolean =>
    !command.gathers && bareLineOf(command).search(program) === 0;
  const candidates = Object.entries(scripts)
    .filter(([, text]) => program.test(text))
    .sort(([, a], [, b]) => a.length - b.length);
  for (const [script] of candidates) {
    const steps = stepsIn(scripts, script).filter(({ commands }) => commands.every(isCall));
    const hasMoved = commandsIn(scripts, script).some(({ words }) => words[0] === 'cd');
    const { lines, pruned, refusal } = partOf(steps, isCall);
    if (lines.length === 0 || hasMoved || refusal !== undefined) continue;
    const text = pruned ?? chained(steps.map((step) => step.text));
    const readsOnly = lines.every((line) => PRISMA.test(line) || FROM_DATA.test(line));
    const recipe: Recipe = {
      ...launchOf(view, pkg, script, text),
      dir: pkg.module.dir,
      projects: [],
      readsOnly: readsOnly ? 'data' : undefined,
    };
    return { script, recipe, outputs: [] };
  }
  return undefined;
}

/** It lies beside the real folder of `@prisma/client`. */
function defaultClientOf({ root }: WorkspaceView, dir: string): string[] {
  return lineageOf(dir)
    .map((folder) => join(root, folder, 'node_modules/@prisma/client'))
    .flatMap((path) => attempt(() => realpathSync(path)) ?? [])
    .slice(0, 1)
    .map((client) => relativeTo(root, join(client, '../../.prisma')));
}

/** A generator that points at no line of its sources may just lack a server or a variable. */
export function doubtAboutGenerator(
  output: string,
  sources: readonly string[],
): string | undefined {
  if (sources.some((file) => output.includes(`${nameOf(file)}:`))) return undefined;
  const [cause = 'see `affected log`'] = /^\s*\w*error\b.{0,200}/im.exec(output) ?? [];
  return `its code generator failed: ${cause.trim()}`;
}
