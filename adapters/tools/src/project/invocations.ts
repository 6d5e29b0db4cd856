import { posix } from 'node:path';
import { childOf, folderOf, parentOf, perObject, type WorkspaceView } from '@affected/core';
import { commandsOf, UNKNOWN } from '@affected/workspace';
import { parse } from 'shell-quote';
import { at, dataIn, textIn } from './data.ts';
import { configsNamed, isSample } from './files.ts';

/** Where Python projects keep their commands, the most telling first. */
const TASK_FILES = [
  ...['Makefile', 'justfile', 'Justfile', 'tox.ini', 'pyproject.toml'],
  ...['lint', 'lint.sh', 'check', 'check.sh'].map((name) => `scripts/${name}`),
];
/** What comes before a program's name where it is run, and not merely installed or mentioned. */
const LEAD = String.raw`(?:^|&&|["'=]|\b(?:run|uvx|-m)(?: +--?[\w-]+)* |\s-m |[/}])[\s@-]*`;

/** How the project itself runs a tool. */
export interface Invocation {
  dir: string;
  /** The arguments of each command, less those that only a shell could fill in. */
  runs: string[][];
}

/** For each package whose scripts run the program, the commands of the scripts that rank first. */
export function scriptsRunning(
  view: WorkspaceView,
  program: string,
  ranks: readonly RegExp[],
  isCheck: (args: string[]) => boolean = () => true,
): Invocation[] {
  return configsNamed(view, ['package.json']).flatMap((manifest) => {
    const dir = parentOf(manifest);
    if (isSample(dir) || !textIn(view, manifest).includes(program)) return [];
    const scripts = scriptsIn(Object(dataIn(view, manifest)) as object);
    const runsOf = (name: string): string[][] =>
      (scripts.get(name) ?? [])
        .filter(([first]) => first === program)
        .map((words) => words.slice(1).filter((word) => !word.includes(UNKNOWN)))
        .filter(isCheck);
    const runs = [...ranks, /^/]
      .map((rank) => [...scripts.keys()].filter((name) => rank.test(name)))
      .map((names) => names.flatMap(runsOf))
      .find((found) => found.length > 0);
    return runs ? [{ dir, runs }] : [];
  });
}

/** The words of each script's commands, up to one that leaves the folder. */
const scriptsIn = perObject((manifest: object): Map<string, string[][]> => {
  const entries = Object.entries(Object(at(manifest, 'scripts')) as object).filter(
    (entry): entry is [string, string] => typeof entry[1] === 'string',
  );
  const scripts = Object.fromEntries(entries);
  return new Map(
    entries.map(([name]) => {
      const commands = commandsOf(scripts, [name]).map(({ words }) => words);
      const moved = commands.findIndex(([first]) => first === 'cd');
      return [name, commands.slice(0, moved < 0 ? undefined : moved)];
    }),
  );
});

/** The arguments of each plain `command` that names a path, from the first task file that has one. */
export function taskFileRuns(view: WorkspaceView, dir: string, command: string): string[][] {
  const pattern = new RegExp(`${LEAD}${command} +([^\\n"'&|;#]+)`, 'gm');
  const runsIn = (file: string): string[][] => {
    const text = view.files.has(file) ? textIn(view, file) : '';
    if (!text.includes(command)) return [];
    return [
      ...text
        .replace(/^\s*#.*/gm, '')
        .replace(/\\\r?\n/g, ' ')
        .matchAll(pattern),
    ]
      .map(([, args = '']) => args.replace(/\{posargs:?([^}]*)\}/, '$1'))
      .filter((args) => !/[$`{]/.test(args))
      .map((args) => parse(args).filter((word) => typeof word === 'string'))
      .filter((args) =>
        args.some((word) => view.exists(pathIn(dir, word.replace(/^-.*=(?=.)/, '')))),
      );
  };
  const found = TASK_FILES.map((name) => runsIn(childOf(dir, name)));
  return found.find((runs) => runs.length > 0) ?? [];
}

/** A path as a command in the folder names it, relative to the root. */
export function pathIn(dir: string, typed: string): string {
  return folderOf(posix.join(dir, typed));
}

export interface Arguments {
  /** Each flag with its values. */
  flags: Map<string, string[]>;
  positionals: string[];
}

/** `takesValue` tells the flags whose value may be the next word. */
export function parseArguments(words: readonly string[], takesValue: RegExp): Arguments {
  const parsed: Arguments = { flags: new Map(), positionals: [] };
  const rest = words.filter((word) => word !== '--');
  for (let word; (word = rest.shift()) !== undefined;) {
    const [, flag, attached] = /^(-[^=]+)(?:=(.*))?$/s.exec(word) ?? [];
    if (flag === undefined) parsed.positionals.push(word);
    else {
      const value = attached ?? (takesValue.test(flag) ? rest.shift() : undefined);
      parsed.flags.set(flag, [parsed.flags.get(flag) ?? [], value ?? []].flat());
    }
  }
  return parsed;
}

/** The wanted flags, as words for a command line. */
export function wordsOf({ flags }: Pick<Arguments, 'flags'>, wanted: RegExp): string[] {
  return [...flags]
    .filter(([flag]) => wanted.test(flag))
    .flatMap(([flag, values]) =>
      values.length === 0 ? [flag] : values.flatMap((value) => [flag, value]),
    );
}
