import { createRequire } from 'node:module';
import { join } from 'node:path';
import type { ESLint } from 'eslint';
import type { Options } from './protocol.ts';

type Class = new (options: object) => ESLint;

interface Api {
  ESLint: Class;
  loadESLint?(options: { useFlatConfig: boolean }): Promise<Class>;
}

interface Overrides {
  rule?: object;
  global?: string[];
  env?: string[];
  parser?: string;
  parserOptions?: object;
}

interface Parser {
  parse(argv: string[]): Overrides;
}

/** The ESLint installed at the working directory, as the project's command would set it up. */
export async function open(options: Options, fix: boolean): Promise<ESLint> {
  const { config, isLegacy, ignorePatterns, ignorePath, rulePaths, flags, switches } = options;
  const require = createRequire(join(process.cwd(), 'package.json'));
  const api = require('eslint') as Api;
  const Linter =
    (await api.loadESLint?.({ useFlatConfig: !isLegacy })) ??
    (isLegacy
      ? api.ESLint
      : (require('eslint/use-at-your-own-risk') as { FlatESLint: Class }).FlatESLint);
  const reportsUnused = switches.includes('--report-unused-disable-directives');
  const {
    rule: rules = {},
    global = [],
    env = [],
    parser,
    parserOptions = {},
  } = overridesIn(options, require);
  // `name:true` is writable.
  const globals = Object.fromEntries(
    global.map((word) => [
      word.replace(/:true$/, ''),
      word.endsWith(':true') ? 'writable' : 'readonly',
    ]),
  );
  const common = {
    fix,
    ignore: !switches.includes('--no-ignore'),
    allowInlineConfig: !switches.includes('--no-inline-config'),
    ...(config && { overrideConfigFile: config }),
  };
  if (isLegacy) {
    return new Linter({
      ...common,
      ignorePath,
      rulePaths,
      useEslintrc: !switches.includes('--no-eslintrc'),
      overrideConfig: {
        ignorePatterns,
        rules,
        globals,
        parser,
        parserOptions,
        env: Object.fromEntries(env.map((name) => [name, true])),
      },
      ...(reportsUnused && { reportUnusedDisableDirectives: 'error' }),
    });
  }
  const languageOptions = {
    ...(global.length > 0 && { globals }),
    ...(parser && { parser: require(parser) as unknown }),
    ...(Object.keys(parserOptions).length > 0 && { parserOptions }),
  };
  return new Linter({
    ...common,
    ...(flags.length > 0 && { flags }),
    ...(ignorePatterns.length > 0 && { ignorePatterns }),
    overrideConfig: {
      rules,
      languageOptions,
      ...(reportsUnused && { linterOptions: { reportUnusedDisableDirectives: 'error' } }),
    },
  });
}

/** Their values have a syntax of their own, so ESLint's parser of the command line reads them. */
function overridesIn({ overrides, isLegacy }: Options, require: NodeJS.Require): Overrides {
  if (overrides.length === 0) return {};
  const loaded = require(join(require.resolve('eslint/package.json'), '../lib/options.js')) as
    Parser | ((isFlat: boolean) => Parser);
  return (typeof loaded === 'function' ? loaded(!isLegacy) : loaded).parse([
    'node',
    'eslint',
    ...overrides,
  ]);
}
