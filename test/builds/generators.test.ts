import { chmodSync } from 'node:fs';
import { expect, test } from 'vitest';
import { inFolder, manifest } from '../npm/fixtures.ts';
import type { Files } from '../support/npm-workspace.ts';
import { Repo } from '../support/repo.ts';
import { builtIn } from './fixtures.ts';

/** Writes where Prisma does. The real one fetches its engines from the network. */
const PRISMA = `#!/usr/bin/env node
const fs = require('node:fs');
const schema = fs.readFileSync('prisma/schema.prisma', 'utf8');
if (process.argv[2] !== 'generate') throw new Error('must not run');
if (schema === 'invalid') throw new Error('--> prisma/schema.prisma:1');
if (schema === 'offline') throw new Error('no engine');
fs.mkdirSync('../../node_modules/.prisma', { recursive: true });
fs.writeFileSync('../../node_modules/.prisma/client.js', 'module.exports = ' + schema);
`;
const SCHEMA = 'packages/db/prisma/schema.prisma';
const ROOT = manifest('root', { type: 'commonjs', workspaces: ['packages/*'] });

function tested(name: string, check: string, scripts = {}, files: Files = {}): Files {
  return inFolder(`packages/${name}`, {
    'package.json': { name, scripts: { test: 'node check.js', ...scripts } },
    'check.js': `require('node:assert').equal(${check}, 8);\n`,
    ...files,
  });
}

test("Prisma's client follows its schema, and nothing else in its script runs", async () => {
  const repo = Repo.create(
    {
      'package.json': ROOT,
      'node_modules/.bin/prisma': PRISMA,
      'node_modules/@prisma/client/index.js':
        "module.exports = require('../../.prisma/client.js');",
      'node_modules/.prisma/client.js': 'module.exports = 8',
      'packages/db/package.json': {
        name: 'db',
        scripts: { setup: 'prisma generate && prisma migrate dev' },
      },
      'packages/db/index.js': "module.exports = require('@prisma/client');\n",
      [SCHEMA]: '8',
      ...tested('app', "require('../db')"),
    },
    null,
  );
  chmodSync(repo.path('node_modules/.bin/prisma'), 0o755);
  repo.write({ [SCHEMA]: '9' });
  expect((await repo.run()).failed).toEqual(['app']);

  repo.replace('packages/db/index.js', ';', ' - 1;');
  const edited = await repo.run();
  expect([edited.status, builtIn(edited)]).toEqual(['passed', []]);

  repo.write({ [SCHEMA]: 'invalid' });
  expect(await repo.run()).toMatchObject({ status: 'failed', unverified: ['app'] });
  repo.write({ [SCHEMA]: 'offline' });
  expect((await repo.run()).status).toBe('unverified');
});

test('a generator runs for the ignored code that a package imports, and only then', async () => {
  const generate = 'mkdir -p generated && cp rate.txt generated/rate.js';
  const repo = Repo.create(
    {
      'package.json': ROOT,
      '.gitignore': 'node_modules\ngenerated\n',
      ...tested(
        'shop',
        "require('./generated/rate')",
        { generate },
        { 'rate.txt': 'module.exports = 8' },
      ),
      ...tested('site', '8', { generate: 'exit 1' }),
    },
    null,
  );
  const fresh = await repo.run(['--all']);
  expect([fresh.status, builtIn(fresh)]).toEqual(['passed', ['shop']]);
  repo.replace('packages/shop/rate.txt', '8', '9');
  expect((await repo.run()).failed).toEqual(['shop']);
});
