import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import tseslint from 'typescript-eslint';

/** What each part may import. Everything points toward `core`, and only `cli` names the adapters. */
const MAY_IMPORT = {
  'packages/*': ['core'],
  'packages/core': [],
  'packages/scheduler': ['core', 'workspace', 'cache'],
  'packages/claude': ['core', 'workspace', 'cache', 'scheduler', 'report', 'daemon'],
  'packages/recipes': ['core', 'workspace', 'scheduler', 'report', 'daemon', 'claude'],
  'packages/cli': ['[a-z]+'],
  'adapters/*': ['core', 'workspace', 'process'],
};
/** A relative path into another package, or into the tests. A selector's pattern can hold no slash. */
const SIDEWAYS = String.raw`^(\.\.\x2F){2,}([^.]+\x2Fsrc|test|scripts)\x2F`;
const IMPORTS =
  ':matches(ImportDeclaration, ImportExpression, ExportAllDeclaration, ExportNamedDeclaration, TSImportType)';

const importRules = Object.entries(MAY_IMPORT).map(([folder, allowed]) => {
  const upward = String.raw`^@affected\x2F(?!(${allowed.join('|')})(\x2F|$))`;
  const selector = `${IMPORTS}[source.value=/${upward}|${SIDEWAYS}/]`;
  const message = 'Imports point one way, toward core, and name the package.';
  return {
    files: [`${folder}/**`],
    rules: { 'no-restricted-syntax': ['error', { selector, message }] },
  };
});

export default defineConfig(
  { ignores: ['dist', '.tools'] },
  js.configs.recommended,
  tseslint.configs.recommended,
  {
    files: ['packages/**/*.ts', 'adapters/**/*.ts', 'scripts/**/*.ts'],
    extends: [tseslint.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
    },
  },
  { files: ['**/*.{js,mjs}'], languageOptions: { globals: { process: 'readonly' } } },
  importRules,
);
