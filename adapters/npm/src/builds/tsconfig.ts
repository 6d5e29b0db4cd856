import { posix } from 'node:path';
import {
  childOf,
  folderOf,
  lineageOf,
  parentOf,
  perFile,
  type WorkspaceView,
} from '@affected/core';
import { parse } from 'jsonc-parser';
import * as z from 'zod';

const path = z.string().optional().catch(undefined);
const flag = z.boolean().optional().catch(undefined);
const schema = z
  .object({
    extends: z.union([z.string(), z.array(z.string())]).catch([]),
    references: z.array(z.object({ path: z.string() })).catch([]),
    compilerOptions: z
      .object({ outDir: path, tsBuildInfoFile: path, noEmit: flag, emitDeclarationOnly: flag })
      .catch({}),
  })
  .catch({ extends: [], references: [], compilerOptions: {} });

type Options = z.infer<typeof schema>['compilerOptions'];

/** What a tsconfig file says of its output. Paths are relative to the root. */
export interface Tsconfig extends Options {
  file: string;
}

/** A file that does not parse is left to the compiler to report. */
export function readTsconfig(view: WorkspaceView, file: string): Tsconfig {
  return { file, ...optionsOf(view, [file]) };
}

/** The tsconfig files that it refers to. */
export function referencesOf(view: WorkspaceView, file: string): string[] {
  return parsed(view, file).references.map(({ path }) => tsconfigAt(parentOf(file), path));
}

/** The config with all that it refers to, directly or not. */
export function withReferences(view: WorkspaceView, file: string): Tsconfig[] {
  const files = new Set([file]);
  for (const one of files) for (const other of referencesOf(view, one)) files.add(other);
  return [...files].map((one) => readTsconfig(view, one));
}

/** The file that a reference or an argument of `tsc` names. */
export function tsconfigAt(dir: string, given: string): string {
  const target = folderOf(posix.join(dir, given));
  return target.endsWith('.json') ? target : childOf(target, 'tsconfig.json');
}

export function emitsCode({ noEmit, emitDeclarationOnly }: Tsconfig): boolean {
  return !noEmit && !emitDeclarationOnly;
}

/** `chain` leads from the first config to the one that is read. */
function optionsOf(view: WorkspaceView, chain: [string, ...string[]]): Options {
  const file = chain.at(-1) ?? chain[0];
  const { extends: bases, compilerOptions } = parsed(view, file);
  const own = { ...compilerOptions };
  for (const name of ['outDir', 'tsBuildInfoFile'] as const) {
    const value = own[name];
    if (value === undefined) continue;
    const rest = value.replace('${configDir}', '.');
    own[name] = folderOf(posix.join(parentOf(rest === value ? file : chain[0]), rest));
  }
  const inherited = [bases]
    .flat()
    .flatMap((base) => baseFile(view, parentOf(file), base) ?? [])
    .filter((base) => !chain.includes(base))
    .map((base) => optionsOf(view, [...chain, base]));
  return Object.assign({}, ...inherited, own) as Options;
}

function baseFile(view: WorkspaceView, dir: string, base: string): string | undefined {
  const places = base.startsWith('.')
    ? [posix.join(dir, base)]
    : lineageOf(dir).map((folder) => childOf(folder, `node_modules/${base}`));
  return places
    .flatMap((place) => [place, `${place}.json`, `${place}/tsconfig.json`])
    .find((file) => view.digest(`exists:${file}`) === 'file');
}

const parsed = perFile((text) => schema.parse(parse(text)));
