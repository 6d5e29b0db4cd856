import { chmodSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { JEST, NODE_TEST, VITEST, type Dialect } from '../support/dialects.ts';
import type { Files } from '../support/npm-workspace.ts';
import { Repo } from '../support/repo.ts';
import { MATH } from './fixtures.ts';

const HEAD = `import * as cp from 'node:child_process';
import * as fs from 'node:fs';
import { once } from 'node:events';
import { tmpdir } from 'node:os';
const sh = (line, cwd) => String(cp.execSync(line, { cwd })).trim();
const inScratch = (work) => {
  const dir = fs.mkdtempSync(tmpdir() + '/affected-own-');
  try { return work(dir); } finally { fs.rmSync(dir, { recursive: true }); }
};`;
const COMMIT = `git init -q && git -c user.name=A -c user.email=a@example.com commit -q --allow-empty -m 'One two'`;
const PROGRAMS = {
  'math.mjs': MATH,
  'unused.mjs': MATH,
  'cli.mjs': `#!/usr/bin/env node
    import * as math from './math.mjs';
    console.log(math[process.argv[2]](2));`,
};

/** Each is an expression for what a child printed, and the text that is expected. */
type Cases = Record<string, [actual: string, expected: string]>;

function create({ testFile, equal, ...dialect }: Dialect, cases: Cases, files: Files = {}): Repo {
  const tests = Object.entries(cases).map(([name, [actual, expected]]) => [
    `${name}.test.js`,
    testFile(HEAD, equal(actual, JSON.stringify(expected))),
  ]);
  const manifest = { type: dialect.type, scripts: { test: dialect.script } };
  const repo = Repo.create(
    {
      'package.json': manifest,
      ...dialect.files,
      ...PROGRAMS,
      ...Object.fromEntries(tests),
      ...files,
    },
    dialect.runner,
  );
  chmodSync(repo.path('cli.mjs'), 0o755);
  repo.commit();
  return repo;
}

/** The tests that would run after this change alone. */
async function selectedBy(repo: Repo, files: Files): Promise<string[]> {
  repo.write(files);
  const { ran } = await repo.plan(['--all']);
  repo.git('reset', '--hard');
  repo.git('clean', '--force');
  return ran.map((file) => file.replace('.test.js', ''));
}

const UNRELATED = { 'unused.mjs': MATH.replace('n * 2', 'n + n') };
const DOUBLE = { 'math.mjs': MATH.replace('n * 2', 'n * 20') };

describe.each([VITEST, JEST])('$name', (dialect) => {
  test("a child's functions count for the test that started it", async () => {
    const repo = create(dialect, {
      double: [`sh('./cli.mjs double')`, '4'],
      triple: [`sh('node cli.mjs triple')`, '6'],
    });
    await repo.teach();
    repo.write(DOUBLE);
    const failed = ['double.test.js'];
    expect(await repo.run()).toMatchObject({ ran: failed, failed });
  });
});

test('every way to start Node.js is followed, into grandchildren and to the last exit handler', async () => {
  const repo = create(
    NODE_TEST,
    {
      emits: [
        `sh(\`node -e "process.emit('exit'); import('./math.mjs').then((math) => console.log(math.double(2)))"\`)`,
        '4',
      ],
      fork: [`String(await cp.fork('exits.cjs', { silent: true }).stdout.toArray())`, '4'],
      grandchild: [`sh('node parent.cjs')`, '4'],
      scrubbed: [
        `String(cp.execFileSync(process.execPath, ['cli.mjs', 'triple'], { env: {} }))`,
        '6\n',
      ],
      reads: [`sh(\`node -p "fs.readFileSync('unused.mjs').length > 0"\`)`, 'true'],
      misses: [
        `sh(\`node -e "import('./' + 'optional.mjs').catch(() => console.log('none'))"\`)`,
        'none',
      ],
      logs: [`sh('node logs.cjs')`, ''],
      tsx: [`sh('node node_modules/tsx/dist/cli.mjs typed.ts')`, '1'],
      own: [
        `inScratch((dir) => {
          fs.writeFileSync(dir + '/main.mjs', "import './node_modules/app/cli.mjs';");
          fs.mkdirSync(dir + '/node_modules');
          fs.symlinkSync(process.cwd(), dir + '/node_modules/app');
          return sh('node main.mjs triple', dir);
        })`,
        '6',
      ],
      spies: [
        `sh(\`node -p "require('node:test').mock.method(process, 'emit'), util.types.isProxy(process.env)"\`)`,
        'false',
      ],
      unchanged: [
        `JSON.stringify([{}, { NODE_OPTIONS: '--no-warnings' }].map((env) =>
          cp.spawnSync(process.execPath, ['-p', 'JSON.stringify([process.env, process.execArgv.length])'], { env, encoding: 'utf8' }).output.join('').replace(/"__CF\\w+":"[^"]*",?/, '')))`,
        JSON.stringify(['[{},2]\n', '[{"NODE_OPTIONS":"--no-warnings"},2]\n']),
      ],
    },
    {
      'parent.cjs': `require('node:child_process').spawn('./cli.mjs', ['double'], { stdio: 'inherit' });`,
      // As signal-exit does.
      'exits.cjs': `const [{ emit }, fs] = [process, require('node:fs')];
        import('./math.mjs').then(({ double }) => {
          process.emit = function (...args) {
            const result = emit.apply(this, args);
            if (args[0] === 'exit') fs.writeSync(1, String(double(2)));
            return result;
          };
        });`,
      '.gitignore': 'node_modules\n.logs\n',
      '.logs/old': '',
      'logs.cjs': `const fs = require('node:fs');
        fs.writeFileSync('.logs/' + process.pid, String(fs.readdirSync('.logs').length));`,
      'typed.ts': 'console.log(1 as number);',
    },
  );
  await repo.teach();
  expect(await selectedBy(repo, { ...UNRELATED, '.logs/other': '' })).toEqual(['reads']);
  expect(await selectedBy(repo, DOUBLE)).toEqual(['emits', 'fork', 'grandchild']);
  const changes = { 'optional.mjs': '', 'typed.ts': '', 'math.mjs': MATH.replace('n * 3', '3') };
  expect(await selectedBy(repo, changes)).toEqual(['misses', 'own', 'scrubbed', 'tsx']);
  const shebang = { 'cli.mjs': PROGRAMS['cli.mjs'].replace('env node', 'env deno') };
  expect(await selectedBy(repo, shebang)).toEqual(['grandchild', 'own', 'scrubbed']);
});

test('a child that cannot tell all it used is blind; git in a folder of the test is not', async () => {
  const blind: Cases = {
    // Unless an install script replaces it, esbuild's command is a script that starts the binary.
    esbuild: [`sh('node vendor/node_modules/esbuild/bin/esbuild')`, ''],
    'git-hook': [
      `inScratch((dir) => {
        fs.mkdirSync(dir + '/.git/hooks', { recursive: true });
        fs.writeFileSync(dir + '/.git/hooks/pre-commit', '#!/bin/sh\\n', { mode: 0o755 });
        return sh("${COMMIT}", dir);
      })`,
      '',
    ],
    'git-in-project': [`sh('git diff --stat --exit-code')`, ''],
    'git-with-path': [
      `inScratch((dir) => sh("${COMMIT.replace("-m 'One two'", '-F')}" + process.cwd() + '/unused.mjs', dir))`,
      '',
    ],
    killed: [`cp.spawnSync('node', ['-e', 'process.kill(process.pid, 9)']).signal`, 'SIGKILL'],
    native: [`sh(\`node -e "try { process.dlopen({}, 'absent.node'); } catch {}"\`)`, ''],
    'not-node': [`sh('node -e 0 && cat /dev/null')`, ''],
    'other-grandchild': [`sh(\`node -e "child_process.execSync('true')"\`)`, ''],
    running: [
      `typeof cp.spawn('node', ['-e', 'process.stdin.resume()'], { stdio: ['pipe', 'ignore', 'ignore'] }).on('spawn', function () { this.unref(); this.stdin.unref(); }).pid`,
      'number',
    ],
  };
  const repo = create(
    NODE_TEST,
    {
      ...blind,
      git: [`inScratch((dir) => sh("${COMMIT} && git log --format=%s", dir))`, 'One two'],
    },
    {
      'vendor/node_modules/esbuild/bin/esbuild': `require('child_process').spawnSync('./esbuild');`,
    },
  );
  await repo.teach();
  expect(await selectedBy(repo, UNRELATED)).toEqual(Object.keys(blind));
});

test("a server that the test starts is its own, and a child's refusal to answer is a failure", async () => {
  const { testFile, equal } = NODE_TEST;
  const head = `${HEAD}\nimport { createServer } from 'node:http';
    const listening = async () => {
      const server = createServer((_, response) => response.end('4')).listen(0, '127.0.0.1');
      await once(server, 'listening');
      return [server, 'http://127.0.0.1:' + server.address().port];
    };`;
  const repo = create(
    NODE_TEST,
    {},
    {
      'asks.test.js': testFile(
        head,
        `const [server, url] = await listening();
      const child = cp.spawn('node', ['-e', \`fetch('\${url}').then((answer) => answer.text()).then((text) => process.exit(+text))\`]);
      ${equal(`(await once(child, 'exit'))[0]`, '4')}
      server.close();`,
      ),
      'refused.test.js': testFile(
        head,
        `const [server, url] = await listening();
      await once(server.close(), 'close');
      cp.spawnSync('node', ['-e', 'throw new Error("does not listen")']);
      await fetch(url);`,
      ),
    },
  );
  expect(await repo.run(['--all'])).toMatchObject({ failed: ['refused.test.js'], unverified: [] });
  expect(await selectedBy(repo, UNRELATED)).toEqual(['refused']);
});
