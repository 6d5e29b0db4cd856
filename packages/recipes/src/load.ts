// Part of the thin client: it loads no library.
import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Env } from '@affected/core';
import { attempt, messageOf } from '@affected/core/errors';
import { runtimeDir, shortName } from '@affected/daemon/address';
import { BUILD } from '@affected/daemon/protocol';
import type * as Compiler from './compile.ts';

export interface Loaded {
  /** While the config has a mistake, the last good ones. */
  recipes?: Compiler.Recipes | undefined;
  problem?: string;
}

/** The recipes in a root's config, checked and compiled once for each text. */
export function load(root: string, text: string): Loaded & { isNew: boolean } {
  const dir = runtimeDir();
  const path = dir && join(dir, `${shortName(root)}.recipes`);
  const key = [BUILD, process.env.AFFECTED_CACHE_DIR, text].join('\0');
  const kept = attempt(
    () => JSON.parse(readFileSync(path ?? '', 'utf8')) as Loaded & { key: string },
  );
  if (kept?.key === key) return { ...kept, isNew: false };

  let loaded: Loaded;
  try {
    const { createRequire } = process.getBuiltinModule('node:module');
    const compiler = createRequire(import.meta.filename)(
      './recipes-compiler.cjs',
    ) as typeof Compiler;
    loaded = { recipes: compiler.compile(text, root, process.env as Env) };
  } catch (error) {
    loaded = { recipes: kept?.recipes, problem: messageOf(error) };
  }
  // Without the kept copy, a hook is only slower.
  attempt(() => {
    if (!path) return;
    writeFileSync(`${path}.${process.pid}`, JSON.stringify({ ...loaded, key }));
    renameSync(`${path}.${process.pid}`, path);
  });
  return { ...loaded, isNew: true };
}
