import { childOf, lineageOf, parentOf, type WorkspaceView } from '@affected/core';
import { at, dataIn, stringsOf, textIn } from '../../project/data.ts';
import { configsNamed, foldersAbove, homesOf } from '../../project/files.ts';
import { parseArguments, pathIn, scriptsRunning, wordsOf } from '../../project/invocations.ts';
import type { Target } from '../suite.ts';

const CHECK_SCRIPTS = [/^(?!.*watch).*(types?|tsc|check|lint)/];
const TAKES_VALUE =
  /^(-[pmt]|--(project|(out|root|declaration)Dir|outFile|module(Resolution)?|target|lib|types|jsx|tsBuildInfoFile|customConditions|maxNodeModuleJsDepth))$/i;
/** All but the flags that choose the project or shape the output. */
const PASSED_ON =
  /^(?!(-[pbwvf]|--(project|build|watch|force|verbose|pretty|noEmit|listFiles|traceResolution))$)/i;
const NO_CHECK = /^(--(clean|init|version|showConfig|noCheck)|-v)$|\.[cm]?tsx?$/;
/** These see files that `tsc` cannot. */
const OTHER_CHECKERS = /\b(vue-tsc|svelte-check|astro check|nux[it] typecheck|glint|tsgo|tspc)\b/;

/** What the project's scripts run `tsc` on. If none does, each package that has a config and TypeScript. */
export function targetsIn(view: WorkspaceView): Target[] {
  const scripted = scriptsRunning(
    view,
    'tsc',
    CHECK_SCRIPTS,
    (args) => !args.some((word) => NO_CHECK.test(word)),
  ).flatMap(({ dir, runs }) => runs.flatMap((words) => targetsOfCommand(dir, words)));
  const found = new Map<string, string[]>();
  for (const [config, args] of scripted.length > 0 ? scripted : unscripted(view))
    if (!found.has(config)) found.set(config, args);
  for (const config of found.keys()) {
    for (const reference of referencesOf(view, config))
      if (!found.has(reference)) found.set(reference, []);
  }
  const isSolution = (config: string): boolean => {
    const settings = dataIn(view, config);
    return String(at(settings, 'files')) === '' && stringsOf(at(settings, 'include')).length === 0;
  };
  return [...found]
    .filter(([config]) => view.files.has(config) && !isSolution(config))
    .map(([config, args]) => ({ config, dir: parentOf(config), args }));
}

type Found = [config: string, args: string[]];

function targetsOfCommand(dir: string, words: string[]): Found[] {
  // `--strict false` is one flag, not a flag and a project.
  const parsed = parseArguments(
    words
      .join('\0')
      .replace(/\0(true|false)(?=\0|$)/g, '=$1')
      .split('\0')
      .filter(Boolean),
    TAKES_VALUE,
  );
  const projects = parsed.flags.get('-p') ?? parsed.flags.get('--project') ?? parsed.positionals;
  return (projects.length > 0 ? projects : ['.']).map((path) => [
    configAt(dir, path),
    wordsOf(parsed, PASSED_ON),
  ]);
}

function unscripted(view: WorkspaceView): Found[] {
  const manifestOf = (dir: string): string => textIn(view, childOf(dir, 'package.json'));
  const homes = homesOf(configsNamed(view, ['tsconfig.json'])).filter((dir) =>
    view.files.has(childOf(dir, 'package.json')),
  );
  const higher = foldersAbove(homes);
  // The config above the packages is often only a base for theirs.
  const isBase = (dir: string): boolean =>
    higher.has(dir) &&
    ['files', 'include'].every((key) => !at(dataIn(view, childOf(dir, 'tsconfig.json')), key));
  return homes
    .filter((dir) => lineageOf(dir).some((folder) => /"typescript"\s*:/.test(manifestOf(folder))))
    .filter(
      (dir) =>
        !isBase(dir) &&
        !/"(vue|svelte|astro|nuxt)"\s*:/.test(manifestOf(dir)) &&
        !OTHER_CHECKERS.test(manifestOf(dir)),
    )
    .map((dir) => [childOf(dir, 'tsconfig.json'), []]);
}

function referencesOf(view: WorkspaceView, config: string): string[] {
  return [at(dataIn(view, config), 'references')]
    .flat()
    .flatMap((reference) => stringsOf(at(reference, 'path')))
    .map((path) => configAt(parentOf(config), path));
}

function configAt(dir: string, typed: string): string {
  const path = pathIn(dir, typed);
  return path.endsWith('.json') ? path : childOf(path, 'tsconfig.json');
}
