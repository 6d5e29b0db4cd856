import { join } from 'node:path';
import {
  childOf,
  lineageOf,
  parentOf,
  remember,
  type Formatter,
  type RunContext,
  type WorkspaceView,
} from '@affected/core';
import { execute, ToolError } from '../execute.ts';
import { at, dataIn, textIn } from '../project/data.ts';
import { parseArguments, taskFileRuns, wordsOf } from '../project/invocations.ts';
import { hooksNamed, isLeftOutBy } from '../project/pre-commit.ts';
import { pythonProgram } from '../project/programs.ts';

/** What each says of half-done code, which is left as it is. */
const UNPARSABLE = { Ruff: /Failed to parse/i, Black: /cannot parse/i };
const HOOKS = { Ruff: /^ruff-format$/, Black: /^black\b/ };

const CONFIG_FLAG = /^--config$/;

/** How the project's own `ruff format` names a config that Ruff would not find by itself. */
const ruffConfigFlags = remember((view) =>
  wordsOf(
    parseArguments(taskFileRuns(view, '.', 'ruff format')[0] ?? [], CONFIG_FLAG),
    CONFIG_FLAG,
  ),
);

interface Choice {
  tool: 'Ruff' | 'Black';
  dir: string;
}

/** The project's own Ruff or Black, whichever it configures. */
export class PythonFormatter implements Formatter {
  nameFor(file: string, view: WorkspaceView): string | undefined {
    return choiceFor(file, view)?.tool;
  }

  async format(
    file: string,
    text: string,
    context: RunContext,
    view: WorkspaceView,
  ): Promise<string> {
    const choice = choiceFor(file, view);
    if (!choice) return text;
    const { tool, dir } = choice;
    const path = join(view.root, file);
    const args =
      tool === 'Ruff'
        ? ['format', '--force-exclude', '--no-cache', ...ruffConfigFlags(view)]
        : blackExclusions(view, dir);
    const call = { view, context };
    const command = [pythonProgram(tool, dir, call), ...args, `--stdin-filename=${path}`, '-'];
    const exit = await execute(command, join(view.root, dir), call, text);
    // For an excluded file, some versions print nothing.
    if (exit.code === 0) return exit.stdout || text;
    if (UNPARSABLE[tool].test(exit.stderr)) return text;
    throw new ToolError(tool, exit);
  }

  async close(): Promise<void> {}
}

function choiceFor(file: string, view: WorkspaceView): Choice | undefined {
  if (!/\.pyi?$/.test(file)) return undefined;
  if (ruffConfigFlags(view).length > 0) return { tool: 'Ruff', dir: '.' };
  const choice = configuredFor(file, view);
  return choice && !isLeftOutBy(hooksNamed(view, HOOKS[choice.tool]), file) ? choice : undefined;
}

/** Many projects lint with Ruff and format with something else, so any sign of that wins. */
function configuredFor(file: string, view: WorkspaceView): Choice | undefined {
  const hasHook = (id: RegExp): boolean => hooksNamed(view, id).length > 0;
  for (const dir of lineageOf(parentOf(file))) {
    const [pyproject = '', ruffToml] = [['pyproject.toml'], ['ruff.toml', '.ruff.toml']].map(
      (names) => {
        const config = names.map((name) => childOf(dir, name)).find((path) => view.files.has(path));
        return config && textIn(view, config);
      },
    );
    const formatsWithRuff =
      /^\[tool\.ruff\.format\b/m.test(pyproject) || /^\[format\b/m.test(ruffToml ?? '');
    if (!formatsWithRuff && /^\[tool\.black\b/m.test(pyproject)) return { tool: 'Black', dir };
    if (
      !formatsWithRuff &&
      (/^\[tool\.(yapf|autopep8)\b/m.test(pyproject) || hasHook(/^(yapf|autopep8)\b/))
    )
      return undefined;
    if (ruffToml !== undefined || /^\[tool\.ruff\b/m.test(pyproject)) {
      return { tool: !formatsWithRuff && hasHook(HOOKS.Black) ? 'Black' : 'Ruff', dir };
    }
  }
  if (hasHook(HOOKS.Ruff)) return { tool: 'Ruff', dir: '.' };
  return hasHook(HOOKS.Black) ? { tool: 'Black', dir: '.' } : undefined;
}

/** For a file that it is given by name, Black heeds only `force-exclude`. */
function blackExclusions(view: WorkspaceView, dir: string): string[] {
  const black = at(dataIn(view, childOf(dir, 'pyproject.toml')), 'tool', 'black');
  const patterns = Object.entries<unknown>(Object(black) as Record<string, unknown>).flatMap(
    ([key, value]) =>
      /^((extend|force)[-_])?exclude$/.test(key) && typeof value === 'string'
        ? [value.includes('\n') ? `(?x:${value}\n)` : `(?:${value})`]
        : [],
  );
  return patterns.length > 0 ? [`--force-exclude=${patterns.join('|')}`] : [];
}
