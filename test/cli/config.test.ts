import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import * as z from 'zod';
import { told } from '../support/answers.ts';
import { COMMAND as command, ROUND, scripted, SHOP, TOTAL_TEST } from '../support/projects.ts';
import { Repo } from '../support/repo.ts';
import { affectedBin } from '../support/tools.ts';

const CONFIG = 'affected.config.json';

test("env reaches that module's tests alone, and changing it reruns them", async () => {
  const modules = (FLAVOUR: string): object => ({
    modules: { a: { command, env: { FLAVOUR } }, b: { command } },
  });
  const { repo, checkpoint } = await scripted(['a', 'b'], modules('one'));
  await repo.teach();
  expect(Object.fromEntries(checkpoint.visits.map(({ name, env }) => [name, env.FLAVOUR]))).toEqual(
    {
      a: 'one',
    },
  );
  repo.write({ [CONFIG]: modules('two') });
  expect((await repo.plan()).ran).toContain('a');
});

test('an edit to the config is checked by the hooks', async () => {
  const { repo } = await scripted();
  await repo.teach();
  await repo.sessionStart();
  repo.write({ [CONFIG]: { modules: { a: { command: ['node', '-e', 'process.exit(1)'] } } } });
  expect((await repo.edited(CONFIG)).exitCode).toBe(2);
});

test('inputs select a module and end its cached pass, also from a dependent', async () => {
  const modules = {
    a: { command, inputs: ['schema/**/*.sql'] },
    b: { command, dependsOn: ['a'] },
    c: { command },
  };
  const { repo } = await scripted(['a', 'b', 'c'], { modules });
  repo.write({ 'schema/one.sql': '' });
  expect((await repo.run()).ran).toEqual(['a', 'b']);
  repo.write({ 'schema/notes.txt': '' });
  expect((await repo.plan()).ran).toEqual([]);
  repo.write({ 'schema/.hidden/two.sql': '' });
  expect((await repo.plan(['schema/.hidden/two.sql'])).ran).toEqual(['a', 'b']);
});

test('dependsOn passes on, by name or folder and across ecosystems', async () => {
  const pass = ['node', '-e', ''];
  const modules = {
    api: { command: pass, dependsOn: ['@shop/money'] },
    './web/': { command: pass, dependsOn: ['api/'] },
  };
  const repo = Repo.create({
    ...SHOP,
    'api/main.go': '',
    'web/main.go': '',
    [CONFIG]: { modules },
  });
  await repo.teach();
  repo.replace(ROUND, 'Math.round(', 'Math.ceil(');
  expect((await repo.plan()).ran).toEqual(['api', TOTAL_TEST, 'web']);
});

test("a command replaces a module's tests, and at the root it covers the members", async () => {
  const repo = Repo.create({
    ...SHOP,
    [CONFIG]: {
      modules: { '.': { command: ['node', '-e', ''] }, '@shop/cart': { command: ['node', '-v'] } },
    },
  });
  expect((await repo.run([ROUND])).ran).toEqual(['@shop/cart', 'shop']);
  repo.replace(ROUND, 'Math.round(', 'Math.ceil(');
  expect((await repo.run([ROUND])).ran).toEqual(['@shop/cart', 'shop']);
});

test.each([[true], [['**/total.*']]])(
  'exclude: %j leaves tests out and says so',
  async (exclude) => {
    const repo = Repo.create({ ...SHOP, [CONFIG]: { modules: { 'packages/cart': { exclude } } } });
    repo.replace(ROUND, 'Math.round(', 'Math.floor(');
    expect(await repo.run()).toMatchObject({
      exitCode: 0,
      tasks: [{ file: TOTAL_TEST, status: 'excluded', reason: `left out in ${CONFIG}` }],
    });
  },
);

test.each([[['not-installed-here']], [['sh', '-c', 'not-installed-here']]])(
  'the command %j is not verified',
  async (missing) => {
    const { repo } = await scripted(['a'], { modules: { a: { command: missing } } });
    expect(await repo.run(['--all'])).toMatchObject({ exitCode: 3, unverified: ['a'] });
    expect(told(await repo.edited('a/value.txt')).claude).toContain('not verified');
  },
);

test('a mistake is named with its place', async () => {
  const { repo } = await scripted();
  const cases: [string | object, string][] = [
    ['{\n  "modules": {}\n  "concurrency": 1\n}', ':3 is not valid JSON: comma expected'],
    ['[]', 'expected object'],
    [{ concurency: 2 }, 'concurency'],
    [{ concurrency: 0 }, 'concurrency: Too small'],
    [{ modules: { a: { command: 'npm test' } } }, 'modules.a.command: Give a list'],
    [{ modules: { a: { command: [] } } }, 'modules.a.command: Too small'],
    [{ modules: { a: { env: { PORT: 80 } } } }, 'modules.a.env.PORT'],
    [{ modules: { typo: { command } } }, 'no module has the name or folder "typo"'],
    [{ modules: { '..': { command } } }, 'no module has the name or folder ".."'],
    [{ modules: { a: { dependsOn: ['typo'] } } }, 'no module has the name or folder "typo"'],
  ];
  for (const [config, problem] of cases) {
    repo.write({ [CONFIG]: config });
    const { exitCode, stderr } = await repo.affected(['plan']);
    expect({ exitCode, lines: stderr.split('\n') }).toEqual({
      exitCode: 3,
      lines: [expect.stringContaining(problem)],
    });
    expect(stderr).toContain(CONFIG);
  }
});

test('a byte order mark, CRLF, comments and trailing commas are read', async () => {
  const { repo } = await scripted();
  repo.write({
    [CONFIG]: `\ufeff// ours\r\n{\r\n"modules": { /* one */ "a": { "command": ${JSON.stringify(command)}, }, },\r\n}\r\n`,
  });
  expect(await repo.run(['--all'])).toMatchObject({ exitCode: 0, ran: ['a'] });
});

test("the JSON schema takes the manual's example and refuses a misspelt key", () => {
  const read = (path: string): string => readFileSync(join(dirname(affectedBin), path), 'utf8');
  const schema = z.fromJSONSchema(JSON.parse(read('config.schema.json')));
  const example = JSON.parse(/```json\n(.*?)```/s.exec(read('../docs/config.md'))?.[1] ?? '');
  const configs = [{}, example, { modules: { a: { comand: ['x'] } } }, { concurrency: 0 }];
  expect(configs.map((config) => schema.safeParse(config).success)).toEqual([
    true,
    true,
    false,
    false,
  ]);
});
