import { createServer } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { NODE_TEST } from '../support/dialects.ts';
import type { Files } from '../support/npm-workspace.ts';
import { Repo } from '../support/repo.ts';
import { MATH } from './fixtures.ts';

const { testFile, equal } = NODE_TEST;
const uses = (name: string, result: string, from: string) =>
  testFile(`import { ${name} } from '${from}';`, equal(`${name}(2)`, result));
const create = (script: string, files: Files, type = 'module') =>
  Repo.create(
    { 'package.json': { name: 'app', type, scripts: { test: script } }, ...files },
    'nodeTest',
  );

test.each(['module', 'commonjs'])('narrows to the function under tsx, as %s', async (type) => {
  const repo = create(
    'tsx --test test/*.ts',
    {
      'math/index.ts': MATH.replaceAll('(n)', '(n: number)'),
      'test/double.ts': uses('double', '4', '../math/index'),
      'test/triple.ts': uses('triple', '6', '../math/index'),
    },
    type,
  );
  await repo.teach();
  repo.replace('math/index.ts', 'n * 2', 'n * 20');
  expect(await repo.run()).toMatchObject({ ran: ['test/double.ts'], failed: ['test/double.ts'] });
});

test("the script's flags hold, and CommonJS narrows to the function", async () => {
  const requires = (name: string, result: string) =>
    `require('node:test')('works', () => {
      require('node:assert').equal(require('../math').${name}(+process.env.N), ${result});
    });`;
  const repo = create(
    'c8 --check-coverage node --env-file .env.unit --test --test-reporter dot --watch unit/*.js',
    {
      '.gitignore': 'node_modules\n.env*\n',
      '.env.unit': 'N=2\n',
      'math.js': `\uFEFF${MATH.replaceAll(/export function (\w+)/g, 'exports.$1 = function')}`,
      'unit/double.js': requires('double', '4'),
      'unit/triple.js': requires('triple', '6'),
      'other.test.js': `throw new Error('not among the files of the script');`,
    },
    'commonjs',
  );
  await repo.teach();
  repo.replace('math.js', 'n * 2', 'n * 20');
  const verdict = await repo.run();
  expect(verdict).toMatchObject({ ran: ['unit/double.js'], failed: ['unit/double.js'] });
  expect(verdict.tasks).toContainEqual(
    expect.objectContaining({ kind: 'coverage', status: 'excluded' }),
  );
  repo.replace('math.js', 'n * 20', 'n * 2');
  repo.write({ '.env.unit': 'N=3\n' });
  expect((await repo.run(['--all'])).failed).toEqual(['unit/double.js', 'unit/triple.js']);
});

test('a failure has its name and place, however the file ends', async () => {
  const head = `import { describe, it } from 'node:test';\n`;
  const repo = create('node --test', {
    'math.js': 'export function half(n) {\n  return n.toFixed();\n}\n',
    'nested.test.js': `${head}import { half } from './math.js';\ndescribe('math', () => {\n  it('halves', () => half());\n});`,
    'load.test.js': `const a = 1;\nthrow new Error('no');`,
    'late.test.js': `${head}it('leaks', () => void setImmediate(() => { throw new Error('late'); }));`,
    'todo.test.js': `${head}it.todo('later', () => { throw new Error('not yet'); });`,
  });
  const { tasks, failed } = await repo.run(['--all']);
  expect(failed).toEqual(['late.test.js', 'load.test.js', 'nested.test.js']);
  expect(Object.fromEntries(tasks.map(({ file, failures }) => [file, failures]))).toMatchObject({
    'nested.test.js': [{ name: 'math > halves', line: 4, frame: 'half (math.js:2)' }],
    'load.test.js': [{ name: 'cannot be loaded', line: 2, message: 'no' }],
    'late.test.js': [{ message: expect.stringContaining('late') }],
  });
});

test('a test that uses a service is blind to its package', async () => {
  const server = createServer((socket) => socket.end()).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await new Promise((resolve) => server.once('listening', resolve));
  const { port } = server.address() as { port: number };
  const repo = create('node --test', {
    'service.test.js': testFile(
      `import { connect } from 'node:net';\nimport { once } from 'node:events';`,
      `await once(connect(${port}, '127.0.0.1').resume(), 'close');`,
    ),
    'plain.test.js': testFile('', ''),
  });
  await repo.teach();
  repo.write({ 'unused.js': MATH });
  expect((await repo.plan()).ran).toEqual(['service.test.js']);
});
