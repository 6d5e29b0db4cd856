import { perObject } from '@affected/core';
import type { Command } from '@affected/workspace';
import { runnerIn, type RunnerKind } from './runners.ts';

/** What a command in a test script is there for. */
export type Role =
  | RunnerKind
  | 'nothing'
  /** A linter, a type check or a report, which no test rests on. */
  | 'check'
  /** It rewrites files, watches or measures. */
  | 'forbidden'
  /** It publishes, deploys, or changes the repository or the install. */
  | 'release'
  | 'gatherer'
  | 'build'
  | 'e2e'
  /** It starts containers, which the script's tests then need. */
  | 'container'
  | 'other';

const oneOf = (names: string): RegExp => new RegExp(`^(${names.replaceAll(' ', '|')})( |$)`);
const scriptNamed = (names: string): RegExp =>
  new RegExp(`(^|[:_-])(pre|post)?(${names.replaceAll(' ', '|')})($|[:_-])`);

const NOTHING = oneOf('echo exit true : printf');
const E2E = oneOf(
  'playwright cypress wdio karma testcafe nightwatch detox maestro protractor web-test-runner wtr test-storybook start-server-and-test start-test ng\\s(test|e2e) ember\\s(test|exam) testem vue-cli-service\\stest:e2e vscode-test electron-mocha',
);
const IN_BROWSER = /^vitest.* --browser\b(?!\S*=false)/;
const OTHER_RUNNER = oneOf('jest vitest mocha ava tap tape uvu jasmine qunit borp');
const CONTAINER = oneOf('docker docker-compose podman podman-compose');
const WATCHER = oneOf('nodemon chokidar onchange tsc-watch vitest\\sbench');
/** These rewrite files without a flag that says so. */
const FIXER = oneOf(
  'lint-staged prettier-standard gts\\sfix (dprint\\sfmt|deno\\sfmt|oxfmt|sort-package-json|vue-cli-service\\slint)(?!.*--(check|no-fix))',
);
const RELEASE = oneOf(
  'publish (changeset|lerna)\\s(publish|version) semantic-release release-it np gh-pages vercel(?!\\sbuild) (netlify|firebase|wrangler(\\spages)?|serverless|sls|cdk|sst|fly(ctl)?)\\s(deploy|publish)(?!.*--dry-run) aws\\ss3 git\\s(add|commit|push|tag|checkout|restore|reset|stash|clean) (rm|rimraf|del|del-cli)(\\s\\S+)*\\s(\\./)?node_modules/?',
);
/** What may stand before a program without changing what it is for. */
const WRAPPERS =
  /^((dotenvx?|env-cmd|doppler|infisical|op) (.*? )?-- |xvfb-run (-\S+ )*|(-y|--yes|dlx|npx|cross-env|\w+=\S*) |\S*node_modules\/\.bin\/)+/;
const CHECK = oneOf(
  'eslint oxlint biome prettier xo standard semistandard ts-standard jshint tslint stylelint markdownlint(-cli2)? flow tsd attw publint knip cspell depcheck sherif svelte-check codecov coveralls (c8|nyc)\\s(report|check-coverage) (vue-)?tsc\\s.*--noEmit',
);
export const BUILDER = oneOf(
  '(vue-)?tsc tsup tsdown tshy unbuild rollup webpack babel vite\\sbuild',
);
export const CLEANS_OUTPUT =
  /^(rm|rimraf|del|del-cli)( -\w+)*( (\.\/)?(coverage|\.nyc_output|dist|build|lib)\/?)+$/;
const FIXES = / --(fix|write|apply)\b|^prettier.* -w\b/;

const E2E_ONLY_SCRIPT = scriptNamed('e2e');
const E2E_SCRIPT = scriptNamed('e2e browsers?');
const FIX_SCRIPT = scriptNamed('fix bench benchmarks?');
const CHECK_SCRIPT = scriptNamed('lint typecheck type-check check-types format prettier');
const BUILD_SCRIPT = scriptNamed('build compile');

export function isE2eScript(name: string): boolean {
  return E2E_SCRIPT.test(name);
}

export function lineOf({ words }: Command): string {
  return words.join(' ');
}

/** The command without its wrappers. */
export function bareLineOf(command: Command): string {
  return lineOf(command).replace(WRAPPERS, '');
}

/** What the command itself shows comes first, and then what its script is called. */
export const roleOf = perObject((command: Command): Role => {
  const line = bareLineOf(command);
  const isIn = (script: RegExp): boolean => command.chain.some((name) => script.test(name));
  if (NOTHING.test(line)) return 'nothing';
  if (RELEASE.test(line)) return 'release';
  if (command.gathers) return /\bbuild\b/.test(line) && !/\btest/.test(line) ? 'build' : 'gatherer';
  if (WATCHER.test(line) || FIXER.test(line) || FIXES.test(line)) return 'forbidden';
  if (E2E.test(line) || IN_BROWSER.test(line)) return 'e2e';
  if (CONTAINER.test(line)) return 'container';
  const tests = runnerIn(command)?.kind ?? (OTHER_RUNNER.test(line) ? 'other' : undefined);
  if (tests) return isIn(E2E_ONLY_SCRIPT) ? 'e2e' : tests;
  if (CHECK.test(line) || isIn(CHECK_SCRIPT)) return isIn(FIX_SCRIPT) ? 'forbidden' : 'check';
  if (isIn(BUILD_SCRIPT)) return 'build';
  if (isIn(FIX_SCRIPT)) return 'forbidden';
  if (isIn(E2E_SCRIPT)) return 'e2e';
  return BUILDER.test(line) || CLEANS_OUTPUT.test(line) ? 'build' : 'other';
});
