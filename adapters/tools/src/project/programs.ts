import { delimiter, dirname, isAbsolute, join, resolve } from 'node:path';
import {
  childOf,
  lineageOf,
  parentOf,
  perObject,
  relativeTo,
  type RunContext,
  type WorkspaceView,
} from '@affected/core';
import { commonDirOf, VIRTUAL_ENVS } from '@affected/workspace';
import type { Call } from '../execute.ts';
import { at, dataIn } from './data.ts';

const [BIN, EXE] = process.platform === 'win32' ? ['Scripts', '.exe'] : ['bin', ''];
/** These choose the program that a version manager's shim starts. */
const VERSION_FILES = ['.python-version', '.tool-versions', 'mise.toml', '.mise.toml'];

export interface Package {
  dir: string;
  version: string;
}

/** Only an install inside the root counts: from one above it, imports would lead to another checkout. */
export function findPackage(name: string, from: string, view: WorkspaceView): Package | undefined {
  const dir = lineageOf(from)
    .map((folder) => childOf(folder, `node_modules/${name}`))
    .find((folder) => view.exists(`${folder}/package.json`));
  if (dir === undefined) return undefined;
  return { dir, version: String(at(dataIn(view, `${dir}/package.json`), 'version')) };
}

export function notInstalled(tool: string): never {
  throw new Error(`${tool} is configured but not installed`);
}

/** The absolute path of a program on PATH. */
export function findProgram(name: string, call: Call): string | undefined {
  const { PATH = '' } = call.context.env;
  return foundUnder(call.context).getOrInsertComputed(name, () =>
    firstFile(
      PATH.split(delimiter).map((folder) => join(folder, name + EXE)),
      call,
    ),
  );
}

/** Looks in the project's own environment first. */
export function findPythonProgram(tool: string, dir: string, call: Call): string | undefined {
  const { view, context } = call;
  const { UV_PROJECT_ENVIRONMENT, VIRTUAL_ENV, CONDA_PREFIX } = context.env;
  const name = tool.toLowerCase();
  const names = [...VIRTUAL_ENVS, UV_PROJECT_ENVIRONMENT ?? []].flat();
  const among = (environments: string[]): string | undefined =>
    firstFile(
      environments.map((path) => `${path}/${BIN}/${name}${EXE}`),
      call,
    );
  const inside = (checkout: string | undefined): string | undefined => {
    for (const folder of checkout === undefined ? [] : lineageOf(dir)) {
      const base = checkout === '.' ? folder : `${checkout}/${folder}`;
      const found = foundUnder(context).getOrInsertComputed(`${name} in ${base}`, () =>
        among(names.map((one) => (isAbsolute(one) ? one : childOf(base, one)))),
      );
      if (found !== undefined) return found;
    }
    return undefined;
  };
  // A linked worktree seldom has an environment of its own.
  const mainCheckout = (): string | undefined =>
    foundUnder(context).getOrInsertComputed('the main checkout', () => {
      const found = dirname(commonDirOf(view.root) ?? join(view.root, '.git'));
      return found === view.root ? undefined : found;
    });
  return (
    inside('.') ??
    inside(mainCheckout()) ??
    among([VIRTUAL_ENV ?? [], CONDA_PREFIX ?? []].flat()) ??
    findProgram(name, call)
  );
}

/** A context lasts for one state of the disk. */
const foundUnder = perObject<RunContext, Map<string, string | undefined>>(() => new Map());

function firstFile(paths: readonly string[], { view }: Call): string | undefined {
  const found = paths.find(
    (path) =>
      view.digest(`exists:${isAbsolute(path) ? relativeTo(view.root, path) : path}`) === 'file',
  );
  return found && resolve(view.root, found);
}

export function pythonProgram(tool: string, dir: string, call: Call): string {
  return findPythonProgram(tool, dir, call) ?? notInstalled(tool);
}

/** Changes when the program does. A shim stays the same, but each install rewrites its folder. */
export function identityOf(program: string | undefined, dir: string, call: Call): unknown {
  if (program === undefined) return undefined;
  const { view, context } = call;
  const path = relativeTo(view.root, program);
  if (!parentOf(path).endsWith('/shims')) return view.digest(`file:${path}`);
  return [
    view.writtenAtMs(parentOf(path)),
    context.env.PYENV_VERSION,
    lineageOf(dir).map((folder) =>
      VERSION_FILES.map((name) => view.digest(`file:${childOf(folder, name)}`)),
    ),
  ];
}
