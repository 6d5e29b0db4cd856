import { join } from 'node:path';
import {
  childOf,
  digestOf,
  lineageOf,
  parentOf,
  remember,
  type Formatter,
  type RunContext,
  type WorkspaceView,
} from '@affected/core';
import { Pool, Resident } from '@affected/process';
import * as z from 'zod';
import { at, dataIn } from '../project/data.ts';
import { parseArguments, pathIn, scriptsRunning } from '../project/invocations.ts';
import type { FormatRequest } from './prettier-host.ts';

export const PRETTIER_CONFIGS = [
  '.prettierrc',
  ...['json', 'json5', 'yaml', 'yml', 'toml'].map((extension) => `.prettierrc.${extension}`),
  ...['js', 'cjs', 'mjs', 'ts', 'cts', 'mts'].flatMap((extension) => [
    `.prettierrc.${extension}`,
    `prettier.config.${extension}`,
  ]),
];

/** By folder, the files that a script names in place of those that Prettier finds by itself. */
const namedFiles = remember(
  (view) =>
    new Map(
      scriptsRunning(view, 'prettier', [/^(format|fmt)$/]).map(({ dir, runs: [words = []] }) => {
        const { flags } = parseArguments(words, /^--(config|ignore-path)$/);
        const paths = (flag: string): string[] =>
          (flags.get(flag) ?? []).map((path) => pathIn(dir, path));
        return [dir, { config: paths('--config')[0], ignoreFiles: paths('--ignore-path') }];
      }),
    ),
);

/** The project's own Prettier, kept warm in a process of its own, since its config and plugins are code. */
export class Prettier implements Formatter {
  readonly #hosts = new Pool<{ resident: Resident }>();

  nameFor(file: string, view: WorkspaceView): string | undefined {
    return this.#homeOf(file, view) === undefined ? undefined : 'Prettier';
  }

  async format(
    file: string,
    text: string,
    context: RunContext,
    view: WorkspaceView,
  ): Promise<string> {
    const home = this.#homeOf(file, view) ?? '.';
    const dirs = lineageOf(parentOf(file));
    const named = dirs.flatMap((dir) => namedFiles(view).get(dir) ?? []);
    const config = namedFiles(view).get(home)?.config;
    // Node never reloads a config that is a module, so the process goes when one changes.
    const configs = lineageOf(home).flatMap((dir) =>
      [...PRETTIER_CONFIGS, 'node_modules/prettier/package.json'].map((name) => childOf(dir, name)),
    );
    const setting = digestOf([
      context.env,
      context.node,
      [...configs, config ?? []]
        .flat()
        .filter((path) => view.exists(path))
        .map((path) => view.digest(`file:${path}`)),
    ]);
    const request: FormatRequest = {
      path: join(view.root, file),
      text,
      config: config && join(view.root, config),
      ignoreFiles: [
        ...dirs.map((dir) => childOf(dir, '.prettierignore')),
        ...named.flatMap(({ ignoreFiles }) => ignoreFiles),
      ].map((path) => join(view.root, path)),
    };
    return this.#hosts.use(
      { dir: home, key: home, setting },
      () => ({
        resident: new Resident('Prettier', 'prettier-host.js', join(view.root, home), context),
      }),
      ({ resident }) => resident.call('format', request, z.string()),
    );
  }

  close(): Promise<void> {
    return this.#hosts.close();
  }

  /** The nearest folder that configures Prettier. Depending on it does not say which layout is wanted. */
  #homeOf(file: string, view: WorkspaceView): string | undefined {
    const named = namedFiles(view);
    return lineageOf(parentOf(file)).find((dir) => {
      const has = (name: string): boolean => view.files.has(childOf(dir, name));
      return (
        named.get(dir)?.config !== undefined ||
        PRETTIER_CONFIGS.some(has) ||
        (has('package.json') &&
          at(dataIn(view, childOf(dir, 'package.json')), 'prettier') !== undefined)
      );
    });
  }
}
