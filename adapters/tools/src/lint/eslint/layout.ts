import { join } from 'node:path';
import { childOf, isWithin, lineageOf, nameOf, parentOf, type WorkspaceView } from '@affected/core';
import { at, dataIn, textIn } from '../../project/data.ts';
import { above, configsNamed, homesOf, relatedTo } from '../../project/files.ts';
import { pathIn, scriptsRunning, wordsOf } from '../../project/invocations.ts';
import { LINT_SCRIPTS, setupsOf, type Layout, type Setup } from '../linter.ts';
import type { Options } from './protocol.ts';

const FLAT = ['js', 'mjs', 'cjs', 'ts', 'mts', 'cts'].map((type) => `eslint.config.${type}`);
const LEGACY = ['', '.js', '.cjs', '.json', '.yaml', '.yml'].map((type) => `.eslintrc${type}`);
const TAKES_VALUE =
  /^(-[cfo]|--(config|ext|flag|format|global|env|ignore-(path|pattern)|max-warnings|output-file|parser(-options)?|plugin|rule|rulesdir|fix-type|cache-(file|location|strategy)|concurrency|resolve-plugins-relative-to|suppress(-rule|ions-location)|report-unused-(inline-configs|disable-directives-severity)))$/;
const CODE = /\.([cm]?[jt]sx?|g[jt]s|vue|svelte|astro)$/;
const ALL_LANGUAGES =
  /\.([cm]?[jt]sx?|g[jt]s|vue|svelte|astro|json[c5]?|mdx?|css|ya?ml|toml|html|graphql|gql)$/;
/** A plugin or shared config that may lint more than code. */
const MORE_LANGUAGES =
  /eslint[\w/-]*[/-](json|markdown|mdx|css|ya?ml|toml|html|graphql)|(html|graphql)-eslint|\/eslint-config\b|\*\.\{?(json|md|css|ya?ml|html)/;
/** Rules that use types or resolve imports, or a shared config that may hold some. */
const FOLLOWS_IMPORTS =
  /project(Service)?\b|type-?(check|aware)|plugin[-:]import|['"]import(-x)?\/|(eslint-config|config\/eslint)(?!-prettier|['"]\s*:)|(from |require\()['"](\.\.?\/|@(?!eslint|typescript-eslint|stylistic|vitest))|extends['"]?\s*:\s*\[?[\s-]*['"]?(?!tseslint|js\b)[\w@.]/i;

export interface ESLintLayout extends Layout {
  /** Every config in the tree. */
  configs: string[];
}

export function layoutOf(view: WorkspaceView): ESLintLayout {
  const manifests = configsNamed(view, ['package.json']);
  const configs = [
    ...configsNamed(view, [...FLAT, ...LEGACY]),
    ...manifests.filter(
      (file) =>
        textIn(view, file).includes('"eslintConfig"') && at(dataIn(view, file), 'eslintConfig'),
    ),
  ];
  const homes = homesOf(configs);
  const isHome = new Set(homes);
  const isNearHome = relatedTo(homes);
  // A legacy config below another adds to it.
  const own = homes.filter(
    (home) =>
      !lineageOf(home)
        .slice(1)
        .some((dir) => isHome.has(dir)) ||
      ['package.json', ...FLAT].some((name) => view.files.has(childOf(home, name))),
  );
  const setups = setupsOf(scriptsRunning(view, 'eslint', LINT_SCRIPTS), own, TAKES_VALUE).filter(
    (setup) => configFlag(setup) ?? isNearHome(setup.dir),
  );
  const besideOf = (setup: Setup): string[] =>
    [
      configFlag(setup),
      setup.flags.get('--ignore-path')?.[0] ?? '.eslintignore',
      suppressionsOf(setup),
    ]
      .flatMap((path) => (path === undefined ? [] : pathIn(setup.dir, path)))
      .filter((path) => view.files.has(path));
  const hasMoreLanguages =
    setups.length > 0 &&
    [...configs, ...manifests].some((file) => MORE_LANGUAGES.test(textIn(view, file)));
  return {
    setups,
    configs,
    extensions: hasMoreLanguages ? ALL_LANGUAGES : CODE,
    followsImports: configs.some((file) => FOLLOWS_IMPORTS.test(textIn(view, file))),
    configsOf: (folder, setup) => [...above(folder, configs), ...besideOf(setup)],
  };
}

/** Relative to the set-up's folder. */
export function suppressionsOf({ flags }: Setup): string {
  return flags.get('--suppressions-location')?.[0] ?? 'eslint-suppressions.json';
}

function configFlag({ flags }: Setup): string | undefined {
  return (flags.get('--config') ?? flags.get('-c'))?.[0];
}

export function optionsOf(setup: Setup, { configs }: ESLintLayout, root: string): Options {
  const { dir, flags, positionals } = setup;
  const paths = (flag: string): string[] =>
    (flags.get(flag) ?? []).map((path) => join(root, dir, path));
  const config = configFlag(setup);
  const related = configs.filter((file) => isWithin(dir, file) || isWithin(parentOf(file), dir));
  const extensions = (flags.get('--ext') ?? [])
    .flatMap((list) => list.split(','))
    .map((type) => type.replace(/^\.?/, '.'));
  return {
    root,
    config: config && join(root, dir, config),
    isLegacy: config
      ? /eslintrc|\.(json|ya?ml)$/.test(config)
      : !related.some((file) => FLAT.includes(nameOf(file))),
    extensions: positionals.some((path) => path.includes('*')) ? undefined : extensions,
    ignorePatterns: flags.get('--ignore-pattern') ?? [],
    ignorePath: paths('--ignore-path')[0],
    rulePaths: paths('--rulesdir'),
    flags: flags.get('--flag') ?? [],
    switches: [...flags.keys()],
    overrides: wordsOf(setup, /^--(rule|global|env|parser(-options)?)$/),
  };
}
