import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { cp, readFile, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import {
  childOf,
  digestOf,
  filesByFolder,
  groupBy,
  lineageOf,
  parentOf,
  pathInputs,
  perObject,
  relativeTo,
  remember,
  type Failure,
  type Input,
  type WorkspaceView,
} from '@affected/core';
import * as z from 'zod';
import { execute, ToolError, type Call, type Texts } from '../execute.ts';
import { fileInputs, plainMessage } from '../outcome.ts';
import { textIn } from '../project/data.ts';
import { configsNamed, isSample } from '../project/files.ts';
import { taskFileRuns } from '../project/invocations.ts';
import { findPythonProgram, identityOf, pythonProgram } from '../project/programs.ts';
import { withScratch } from '../scratch.ts';
import type { Findings, Target, TypeChecker } from './suite.ts';

/** In the order in which mypy tries them. */
const CONFIGS = ['mypy.ini', '.mypy.ini', 'pyproject.toml', 'setup.cfg'];
const SECTION = /^\s*\[(?:tool\.)?mypy\]([^]*?)(?=^\[|(?![^]))/m;
/** Whatever the config says: one line for each finding, and nothing installed or written. */
const FLAGS = [
  ...['--no-pretty', '--no-color-output', '--show-error-codes', '--show-absolute-path'],
  ...['--no-install-types', '--interactive', '--junit-xml='],
];
const ERROR = /^(.+?)(?::(\d+))?(?::\d+)*: error: (.*?)(?: {2}\[([\w-]+)\])?\r?$/gm;
const VARIABLES: Input[] = ['env:MYPY*', 'env:PYTHONPATH'];

const recordSchema = z.array(z.tuple([z.enum(['file', 'exists', 'dir']), z.string()]));

/** The project's own mypy. Its cache, kept outside the tree, is what makes a second run quick. */
export class Mypy implements TypeChecker {
  readonly name = 'mypy';
  readonly ecosystem = 'python';
  readonly sources = '**/*.{py,pyi}';
  readonly targetsIn = remember(targetsIn);

  identityOf({ dir }: Target, call: Call): unknown {
    const program = findPythonProgram(this.name, dir, call);
    return [program && relativeTo(call.view.root, program), identityOf(program, dir, call)];
  }

  check(target: Target, texts: Texts, call: Call): Promise<Findings> {
    const { root, cacheDir } = call.view;
    return withScratch(async (scratch) => {
      const python = interpreterOf(pythonProgram(this.name, target.dir, call));
      const kept = join(cacheDir, 'mypy', digestOf([root, target.config]));
      // What it learns from earlier texts must not be taken for the present.
      const cache = texts.size > 0 ? join(scratch, 'cache') : kept;
      if (cache !== kept) await cp(kept, cache, { recursive: true }).catch(() => {});
      await writeFile(
        join(scratch, 'texts.json'),
        JSON.stringify([...texts].map(([file, text]) => [join(root, file), text ?? null])),
      );

      const driver = [python, '-B', join(import.meta.dirname, 'python', 'run_mypy.py'), scratch];
      const cwd = join(root, target.dir);
      const exit = await execute(
        [...driver, ...target.args, ...FLAGS, `--cache-dir=${cache}`],
        cwd,
        call,
      );
      const failures = exit.code === 0 ? [] : failuresIn(exit.stdout + exit.stderr, cwd, root);
      // It also stops with 2 at code that it cannot parse.
      const isVerdict = exit.code === 1 || failures.every(({ line }) => line !== undefined);
      const isCrash = /INTERNAL ERROR|Error (importing|constructing) plugin/.test(
        exit.stdout + exit.stderr,
      );
      if (exit.code !== 0 && (failures.length === 0 || !isVerdict || isCrash))
        throw new ToolError(this.name, exit);

      const record = recordSchema.parse(
        JSON.parse(await readFile(join(scratch, 'record.json'), 'utf8')),
      );
      const inputs = record.flatMap(([kind, path]) => pathInputs(kind, path, root));
      const configs = fileInputs(CONFIGS.map((name) => childOf(target.dir, name)));
      return { failures, inputs: [...inputs, ...configs, ...VARIABLES] };
    });
  }
}

function targetsIn(view: WorkspaceView): Target[] {
  const configs = configsNamed(view, CONFIGS).filter(
    (file) => !isSample(parentOf(file)) && SECTION.test(textIn(view, file)),
  );
  return groupBy(configs, parentOf).map(([config]) => ({
    config,
    dir: parentOf(config),
    args: argumentsFor(config, view),
  }));
}

/** Those of the project's own command, else none if the config names what to check. */
function argumentsFor(config: string, view: WorkspaceView): string[] {
  const dir = parentOf(config);
  const [own] = taskFileRuns(view, dir, 'mypy');
  // A report would be written into the tree.
  if (own)
    return own.filter(
      (word, index) =>
        !/^--.*-report(=|$)/.test(word) && !/^--.*-report$/.test(own[index - 1] ?? ''),
    );
  const [, section = ''] = SECTION.exec(textIn(view, config)) ?? [];
  if (/^\s*(files|packages|modules)\s*[=:]/m.test(section)) return [];
  return [pythonFoldersOf(view.files).has(childOf(dir, 'src')) ? 'src' : '.'];
}

/** Those with a Python file somewhere below them. */
const pythonFoldersOf = perObject((files: ReadonlySet<string>) => {
  const folders = [...filesByFolder(files)].filter(([, own]) =>
    own.some((file) => file.endsWith('.py')),
  );
  return new Set(folders.flatMap(([folder]) => lineageOf(folder)));
});

/** The Python that a `mypy` program runs on. */
function interpreterOf(program: string): string {
  const [, named] = /^#!(\S*python[\d.]*)\s/.exec(readFileSync(program, 'latin1')) ?? [];
  const folder = dirname(realpathSync(program));
  const beside = ['python', 'python3', 'python.exe'].map((name) => join(folder, name));
  return [named ?? [], beside].flat().find((path) => existsSync(path)) ?? 'python3';
}

function failuresIn(output: string, cwd: string, root: string): Failure[] {
  return [...output.matchAll(ERROR)].map(([, path = '', line, message = '', code]) => ({
    name: code ?? 'error',
    message: plainMessage(message, root),
    file: relativeTo(root, resolve(cwd, path)),
    line: line === undefined ? undefined : Number(line),
  }));
}
