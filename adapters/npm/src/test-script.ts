import { parse } from 'shell-quote';
import type { Manifest } from './manifest.ts';

/** What a package's `test` script comes down to. */
export type TestScript =
  | { kind: 'none' }
  /** It only runs the scripts of other packages. */
  | { kind: 'gatherer' }
  | { kind: 'vitest'; args: string[]; env: Record<string, string> }
  /** It may run Vitest, but then in a way that only a shell can follow. */
  | { kind: 'other'; text: string; mentionsVitest: boolean };

type Expand = (glob: string) => string[];

const MANAGERS = ['npm', 'pnpm', 'yarn', 'bun'];
const LAUNCHERS = [
  'npx',
  'cross-env',
  'env',
  'export',
  'exec',
  'run',
  'run-script',
  '-s',
  '--silent',
  '--',
  ...MANAGERS,
];
const ORCHESTRATORS = ['turbo', 'nx', 'lerna', 'moon', 'lage', 'rush'];
const ACROSS_PACKAGES = /^(-r|-ws?|-F|--recursive|--workspaces?|--filter|workspaces?)(=|$)/;
const OTHER_SETTING = /^(-c|-r|--config|--root|--dir|--mode|--environment)(=|$)/;
const ASSIGNMENT = /^([A-Za-z_]\w*)=(.*)$/s;
/** Stands for a part of a word that only a shell can fill in. */
const UNKNOWN = '\0';

/** `expand` does for an unquoted glob what the shell would. */
export function testScriptOf({ scripts }: Manifest, expand: Expand = (glob) => [glob]): TestScript {
  const commands = commandsOf(scripts, ['test'], expand);
  const runs = commands.filter(({ words }) => words[0] === 'vitest' && words[1] !== 'bench');
  const [first, ...more] = runs;
  if (first && !needsShell(runs, commands)) {
    // Several runs, such as one for each project, are covered by one without flags.
    return { kind: 'vitest', args: more.length > 0 ? [] : first.words.slice(1), env: first.env };
  }
  const real = commands.filter(
    ({ words }) => !['echo', 'exit', 'true', ':'].includes(words[0] ?? ''),
  );
  if (real.length === 0) return { kind: 'none' };
  if (!first && real.some(({ gathers }) => gathers)) return { kind: 'gatherer' };
  const mentionsVitest = real.some(({ words }) =>
    words.some((word) => /(^|[\s/])vitest(\s|$|\.mjs)/.test(word)),
  );
  return { kind: 'other', text: scripts.test ?? '', mentionsVitest };
}

interface Command {
  words: string[];
  env: Record<string, string>;
  gathers: boolean;
}

function needsShell(runs: Command[], commands: Command[]): boolean {
  const settings = new Set(runs.map(({ env }) => JSON.stringify(env)));
  return (
    settings.size > 1 ||
    (runs.length > 1 && runs.some(({ words }) => words.some((word) => OTHER_SETTING.test(word)))) ||
    runs.some(({ words, env }) =>
      [...words, ...Object.values(env)].some((word) => word.includes(UNKNOWN)),
    ) ||
    commands.some(({ words }) => ['cd', 'source', '.'].includes(words[0] ?? ''))
  );
}

/** The simple commands of the chain's last script, with those of the scripts that it calls in their place. */
function commandsOf(scripts: Manifest['scripts'], chain: string[], expand: Expand): Command[] {
  const exported: Record<string, string> = {};
  return splitCommands(scripts[chain.at(-1) ?? ''] ?? '', expand).flatMap((all): Command[] => {
    const start = all.findIndex((word) => !LAUNCHERS.includes(word) && !ASSIGNMENT.test(word));
    const [lead, words] = start < 0 ? [all, []] : [all.slice(0, start), all.slice(start)];
    const env = { ...exported };
    for (const [, name = '', value = ''] of lead
      .map((word) => ASSIGNMENT.exec(word))
      .filter((match) => match !== null))
      env[name] = value;
    if (all[0] === 'export') Object.assign(exported, env);

    const [called, ...extra] = words;
    if (called === undefined) return [];
    const viaManager = lead.some((word) => MANAGERS.includes(word));
    const isOwnScript = viaManager && Object.hasOwn(scripts, called) && !chain.includes(called);
    const ownFlags =
      isOwnScript || called === 'test' || called.startsWith('-')
        ? words.slice(0, [...words, '--'].indexOf('--'))
        : [called];
    const gathers =
      ORCHESTRATORS.includes(called) ||
      (viaManager && ownFlags.some((word) => ACROSS_PACKAGES.test(word)));
    if (!isOwnScript || gathers) return [{ words, env, gathers }];
    return commandsOf(scripts, [...chain, called], expand).map((inner) => ({
      ...inner,
      words: [...inner.words, ...extra.filter((word) => word !== '--')],
      env: { ...env, ...inner.env },
    }));
  });
}

function splitCommands(script: string, expand: Expand): string[][] {
  const commands: string[][] = [[]];
  for (const entry of parse(script.replace(/[$`]/g, UNKNOWN))) {
    if (typeof entry === 'string') commands.at(-1)?.push(entry);
    else if ('pattern' in entry) commands.at(-1)?.push(...expand(entry.pattern));
    else commands.push([]);
  }
  return commands;
}
