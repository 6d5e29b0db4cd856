import { parse } from 'shell-quote';
import type { Manifest } from './manifest.ts';

/** What a package's `test` script comes down to. */
export type TestScript =
  | { kind: 'none' }
  /** It only runs the scripts of other packages. */
  | { kind: 'gatherer' }
  | { kind: 'vitest'; args: string[]; env: Record<string, string> }
  | { kind: 'other'; text: string };

const MANAGERS = ['npm', 'pnpm', 'yarn', 'bun'];
const LAUNCHERS = [
  'npx',
  'cross-env',
  'env',
  'exec',
  'run',
  'run-script',
  '-s',
  '--silent',
  '--',
  ...MANAGERS,
];
const GATHERER =
  /\b(turbo|nx|lerna|moon|wireit|lage|rush)\b|\s(-r|-ws?|-F|--recursive|--workspaces?|--filter|workspaces?)(\s|=|$)/;
const OTHER_CONFIG = /^(-c|-r|--config|--root|--dir)(=|$)/;
const ASSIGNMENT = /^([A-Za-z_]\w*)=(.*)$/s;

export function testScriptOf({ scripts }: Manifest): TestScript {
  const commands = commandsOf(scripts, 'test', []);
  const isVitest = ({ words }: Command): boolean => words[0] === 'vitest' && words[1] !== 'bench';
  const [vitest, ...more] = commands.filter(isVitest);
  // Several runs, such as one for each project, are covered by one without flags if they share a config.
  const hasOtherConfigs =
    more.length > 0 &&
    commands.filter(isVitest).some(({ words }) => words.some((word) => OTHER_CONFIG.test(word)));
  if (hasOtherConfigs || (vitest && commands.some(({ words }) => words[0] === 'cd')))
    return { kind: 'other', text: scripts.test ?? '' };
  if (vitest)
    return { kind: 'vitest', args: more.length > 0 ? [] : vitest.words.slice(1), env: vitest.env };
  const real = commands.filter(
    ({ words }) => !['echo', 'exit', 'true', ':'].includes(words[0] ?? ''),
  );
  if (real.length === 0) return { kind: 'none' };
  return real.some(({ text }) => GATHERER.test(text))
    ? { kind: 'gatherer' }
    : { kind: 'other', text: scripts.test ?? '' };
}

interface Command {
  text: string;
  words: string[];
  env: Record<string, string>;
}

/** The simple commands of a script, with those of the scripts that it calls in their place. */
function commandsOf(scripts: Manifest['scripts'], name: string, callers: string[]): Command[] {
  return splitCommands(scripts[name] ?? '').flatMap((all): Command[] => {
    const start = all.findIndex((word) => !LAUNCHERS.includes(word) && !ASSIGNMENT.test(word));
    if (start < 0) return [];
    const [lead, words] = [all.slice(0, start), all.slice(start)];
    const env = Object.fromEntries(
      lead
        .map((word) => ASSIGNMENT.exec(word))
        .flatMap((match) => (match ? [[match[1] ?? '', match[2] ?? '']] : [])),
    );
    const [called = '', ...extra] = words;
    const callsScript =
      lead.some((word) => MANAGERS.includes(word)) &&
      Object.hasOwn(scripts, called) &&
      ![name, ...callers].includes(called);
    if (!callsScript || GATHERER.test(all.join(' '))) return [{ text: all.join(' '), words, env }];
    return commandsOf(scripts, called, [name, ...callers]).map((inner) => ({
      ...inner,
      words: [...inner.words, ...extra.filter((word) => word !== '--')],
      env: { ...env, ...inner.env },
    }));
  });
}

function splitCommands(script: string): string[][] {
  const commands: string[][] = [[]];
  for (const entry of parse(script)) {
    if (typeof entry === 'string') commands.at(-1)?.push(entry);
    else if ('pattern' in entry) commands.at(-1)?.push(entry.pattern);
    else commands.push([]);
  }
  return commands;
}
