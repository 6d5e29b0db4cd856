import { resolve } from 'node:path';
import {
  childOf,
  lineageOf,
  nameOf,
  parentOf,
  relativeTo,
  remember,
  type Failure,
  type Input,
  type Usage,
  type WorkspaceView,
} from '@affected/core';
import picomatch from 'picomatch';
import * as z from 'zod';
import type { Call, Exit } from '../execute.ts';
import { plainMessage, usageOf } from '../outcome.ts';
import { at, dataIn, stringsOf, textIn } from '../project/data.ts';
import { above, configsNamed, homesOf } from '../project/files.ts';
import { pathIn, taskFileRuns, wordsOf } from '../project/invocations.ts';
import { hooksNamed, isLeftOutBy } from '../project/pre-commit.ts';
import { findPythonProgram, identityOf, pythonProgram } from '../project/programs.ts';
import { configsFor, setupsOf, type Layout, type Setup } from './linter.ts';
import { ProgramLinter } from './program-linter.ts';

const CONFIGS = ['.ruff.toml', 'ruff.toml', 'pyproject.toml'];
const TAKES_VALUE =
  /^--(config|(extend-)?(select|ignore|exclude|per-file-ignores)|target-version|line-length|output-format)$/;
const PASSED_ON =
  /^--(config|(extend-)?(select|ignore|exclude|per-file-ignores)|target-version|line-length|preview)$/;
const LINT_KEYS = ['lint', 'select', 'extend-select', 'ignore', 'per-file-ignores', 'extend'];
/** Unused and undefined names, and the order of imports. */
const HALF_DONE = /^(F401|F82[12]|F84[12]|ARG\d+|B007|RUF059|RUF100|I00[12]|TCH?00[1-3])$/;
const IMPORT = /^[ \t]*(?:from[ \t]+(\w[\w.]*)[ \t]+import|import[ \t]+([\w., \t]+))/gm;

const reportSchema = z.array(
  z.object({
    code: z.string().nullable(),
    filename: z.string(),
    location: z.object({ row: z.number() }).nullable(),
    message: z.string(),
    severity: z.string().nullish(),
  }),
);

export class Ruff extends ProgramLinter {
  readonly name = 'Ruff';
  readonly ecosystem = 'python';
  readonly layoutOf = remember(layoutOf);

  identityOf({ dir }: Setup, call: Call): unknown {
    return identityOf(findPythonProgram(this.name, dir, call), dir, call);
  }

  protected lintCommand(setup: Setup, call: Call): string[] {
    return [...this.#check(setup, call), '--no-fix', '--no-fix-only', '--output-format=json'];
  }

  protected fixCommand(path: string, setup: Setup, call: Call): string[] {
    const fix = ['--fix-only', '--no-unsafe-fixes', `--stdin-filename=${path}`, '-'];
    return [...this.#check(setup, call), ...fix];
  }

  protected findingsIn({ stdout }: Exit, _setup: Setup, root: string): Failure[] {
    return (stdout.startsWith('[') ? reportSchema.parse(JSON.parse(stdout)) : [])
      .filter(({ severity }) => (severity ?? 'error') === 'error')
      .map(({ code, filename, location, message }) => ({
        name: code ?? 'invalid-syntax',
        message: plainMessage(message, root),
        file: relativeTo(root, resolve(filename)),
        line: location?.row,
        waitsForStop: HALF_DONE.test(code ?? '') || undefined,
      }));
  }

  protected usageOf(file: string, setup: Setup, view: WorkspaceView): Usage {
    const imported = [...(view.read(file) ?? '').matchAll(IMPORT)]
      .flatMap(([, from, names = '']) => from ?? names.split(','))
      .flatMap((name) => /^\w[\w.]*/.exec(name.trim())?.[0].replaceAll('.', '/') ?? []);
    const paths = new Set(imported.flatMap(lineageOf).filter((path) => path !== '.'));
    const folders = lineageOf(parentOf(file));
    // Ruff looks for an import in these, to tell whether it is the project's own.
    const named = configsFor(file, setup, this.layoutOf(view)).flatMap((config) =>
      stringsOf(at(settingsIn(view, config), 'src') ?? ['.', 'src']).map((path) =>
        pathIn(parentOf(config), path),
      ),
    );
    const sources = new Set([...named, ...folders]);
    return usageOf([
      ...folders.map((folder): Input => `exists:${childOf(folder, '__init__.py')}`),
      ...[...sources].flatMap((source) =>
        [...paths]
          .map((path) => childOf(source, path))
          .filter((path) => view.exists(parentOf(path)))
          .map((path): Input => `stem:${path}`),
      ),
    ]);
  }

  #check(setup: Setup, call: Call): string[] {
    const program = pythonProgram(this.name, setup.dir, call);
    return [program, 'check', '--force-exclude', '--no-cache', ...wordsOf(setup, PASSED_ON)];
  }
}

function layoutOf(view: WorkspaceView): Layout {
  const configs = configsNamed(view, CONFIGS).filter(
    (file) => nameOf(file) !== 'pyproject.toml' || /^\s*\[+tool\.ruff\b/m.test(textIn(view, file)),
  );
  const runsIn = new Map(
    ['.', ...homesOf(configs)].map((dir) => [dir, taskFileRuns(view, dir, 'ruff check')]),
  );
  const invocations = [...runsIn].flatMap(([dir, runs]) => (runs.length > 0 ? { dir, runs } : []));
  const homes = homesOf(configs.filter((file) => isForLinting(settingsIn(view, file))));
  // A command of the project's own says more than its hooks.
  const hooks = invocations.length > 0 ? [] : hooksNamed(view, /^ruff(-check)?$/);
  const setups = setupsOf(invocations, homes, TAKES_VALUE).map((setup): Setup => {
    const isIncluded = includedBy(view, setup.dir, configs);
    return {
      ...setup,
      covers: (file) => setup.covers(file) && isIncluded(file) && !isLeftOutBy(hooks, file),
    };
  });
  const named = (setup: Setup): string[] =>
    (setup.flags.get('--config') ?? []).map((path) => pathIn(setup.dir, path));
  const chains = new Map(
    [...configs, ...setups.flatMap(named)].map((file) => [file, chainOf(view, file)]),
  );
  return {
    setups,
    extensions: /\.(pyi?|ipynb)$/,
    configsOf: (folder, setup) =>
      [...above(folder, configs), ...named(setup)].flatMap((file) => chains.get(file) ?? []),
  };
}

function settingsIn(view: WorkspaceView, file: string): unknown {
  const data = dataIn(view, file);
  return nameOf(file) === 'pyproject.toml' ? at(data, 'tool', 'ruff') : data;
}

/** A config that speaks of the formatter alone does not ask for the linter. */
function isForLinting(settings: unknown): boolean {
  return at(settings, 'format') === undefined || LINT_KEYS.some((key) => at(settings, key));
}

/** The config, and those that it extends. */
function chainOf(view: WorkspaceView, config: string): string[] {
  const chain = new Set([config]);
  for (const file of chain) {
    for (const path of stringsOf(at(settingsIn(view, file), 'extend')))
      chain.add(relativeTo(view.root, resolve(view.root, parentOf(file), path)));
  }
  return [...chain];
}

/** Ruff checks a file that it is given by name even if `include` leaves it out. */
function includedBy(
  view: WorkspaceView,
  dir: string,
  configs: string[],
): (file: string) => boolean {
  const own = above(dir, configs).filter((file) => parentOf(file) === dir);
  const patterns = (key: string): string[] =>
    own.flatMap((file) => stringsOf(at(settingsIn(view, file), key)));
  if (patterns('include').length === 0) return () => true;
  const globs = [...patterns('include'), ...patterns('extend-include')];
  return picomatch(
    globs.map((path) => pathIn(dir, path)),
    { dot: true, bash: true },
  );
}
