import {
  commitWorkspace,
  installWorkspace,
  VITEST,
  writeFiles,
  type Files,
} from '../../support/npm-workspace.ts';
import { content } from './fixture/content.ts';
import { core } from './fixture/core.ts';
import { orders } from './fixture/orders.ts';
import { tools } from './fixture/tools.ts';

const rootFiles: Files = {
  'package.json': {
    name: 'fixture',
    private: true,
    type: 'module',
    workspaces: ['packages/*'],
    scripts: { test: 'vitest run' },
    devDependencies: VITEST,
  },
  '.gitignore': 'node_modules/\n',
  'tsconfig.json': {
    compilerOptions: { target: 'es2022', paths: { '~settings/*': ['./settings/*'] } },
  },
  'vitest.config.js': `export default {
  resolve: { tsconfigPaths: true },
  test: { setupFiles: ['./testing/setup.ts'], maxWorkers: '100%' },
};
`,
  'testing/setup.ts': `import { beforeEach, expect } from 'vitest';
import { isNear, REGION } from './helpers.ts';

expect.extend({
  toBeNear: (actual, expected) => ({ pass: isNear(actual, expected), message: () => 'too far' }),
});
beforeEach(() => {
  globalThis.region = REGION;
});
`,
  'testing/helpers.ts': `export const REGION = 'north';

export function isNear(actual: number, expected: number) {
  return Math.abs(actual - expected) < 0.01;
}
`,
  'settings/limits.ts': `export const LIMITS = { items: 3, weight: 40, strict: true };\n`,
  'settings/regions.json': { north: { shipping: 7 }, south: { shipping: 9 } },
};

/** A workspace in which tests reach code and data in many different ways. */
export async function createFixture(root: string): Promise<void> {
  writeFiles(root, {
    ...rootFiles,
    ...inPackage('core', [], core),
    ...inPackage('content', ['core'], content),
    ...inPackage('orders', ['core', 'content'], orders),
    // It imports core without declaring it.
    ...inPackage('tools', [], tools),
  });
  await installWorkspace(root, VITEST);
  await commitWorkspace(root);
}

function inPackage(name: string, dependencies: string[], files: Files): Files {
  const manifest = {
    name: `@fixture/${name}`,
    version: '1.0.0',
    type: 'module',
    exports: './src/index.ts',
    dependencies: Object.fromEntries(dependencies.map((used) => [`@fixture/${used}`, '*'])),
  };
  const entries = Object.entries({ 'package.json': manifest, ...files });
  return Object.fromEntries(entries.map(([file, text]) => [`packages/${name}/${file}`, text]));
}
