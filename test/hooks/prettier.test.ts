import {
  chmodSync,
  lstatSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { SILENT, told } from '../support/answers.ts';
import { Checkpoint } from '../support/checkpoint.ts';
import { Repo, scratch } from '../support/repo.ts';

const MESSY = 'const  a = "x"\n';
const TIDY = "const a = 'x';\n";
const CONFIG = { '.prettierrc': { singleQuote: true } };

async function afterEdit(repo: Repo, file: string, text = MESSY): Promise<string> {
  repo.write({ [file]: text });
  expect(await repo.edited(file)).toMatchObject(SILENT);
  return repo.read(file);
}

test("the edited file alone gets the project's layout, under the config now on disk", async () => {
  const repo = Repo.create({
    ...CONFIG,
    'other.ts': MESSY,
    'sub/package.json': { prettier: { semi: false } },
  });
  expect(await afterEdit(repo, 'a.ts')).toBe(TIDY);
  expect(await afterEdit(repo, 'a.ts')).toBe(TIDY);
  expect(await afterEdit(repo, 'sub/a.ts')).toBe('const a = "x"\n');
  expect(repo.read('other.ts')).toBe(MESSY);
  repo.write({ '.prettierrc': {} });
  expect(await afterEdit(repo, 'a.ts')).toBe('const a = "x";\n');

  const { ino, mtimeMs } = statSync(repo.path('a.ts'));
  await repo.edited('a.ts');
  expect(statSync(repo.path('a.ts'))).toMatchObject({ ino, mtimeMs });
});

test('what is ignored, does not parse, is of no known type or is not text stays as it is', async () => {
  const repo = Repo.create({
    ...CONFIG,
    '.prettierignore': 'generated/\n',
    '.gitignore': 'node_modules\nout\n',
  });
  for (const file of ['generated/a.ts', 'out/a.ts', 'a.unknown'])
    expect(await afterEdit(repo, file)).toBe(MESSY);
  for (const file of ['a.ts', 'a.json', 'a.css', 'a.yaml'])
    expect(await afterEdit(repo, file, 'a  {  : [ "')).toBe('a  {  : [ "');
  const bytes = Buffer.from('const  a = "\xe9\xff"\n', 'latin1');
  writeFileSync(repo.path('b.ts'), bytes);
  expect(await repo.edited('b.ts')).toMatchObject(SILENT);
  expect(readFileSync(repo.path('b.ts'))).toEqual(bytes);
});

test('no config means no formatting, even where Prettier is a dependency', async () => {
  const repo = Repo.create({ 'package.json': { devDependencies: { prettier: '*' } } });
  expect(await afterEdit(repo, 'a.ts')).toBe(MESSY);
});

test('the mode and links are kept, and nothing outside the repository is rewritten', async () => {
  const repo = Repo.create({ ...CONFIG, 'real.ts': '' });
  const outside = join(scratch(), 'outside.ts');
  chmodSync(repo.path('real.ts'), 0o751);
  symlinkSync('real.ts', repo.path('link.ts'));
  symlinkSync(outside, repo.path('out.ts'));
  symlinkSync('nowhere.ts', repo.path('broken.ts'));
  expect(await afterEdit(repo, 'link.ts')).toBe(TIDY);
  expect(lstatSync(repo.path('link.ts')).isSymbolicLink()).toBe(true);
  expect(statSync(repo.path('real.ts')).mode & 0o777).toBe(0o751);
  expect(await afterEdit(repo, 'out.ts')).toBe(MESSY);

  repo.write({ 'new.ts': MESSY });
  expect((await repo.run(['--fix'])).exitCode).toBe(0);
  expect([repo.read('new.ts'), repo.read('out.ts')]).toEqual([TIDY, MESSY]);
});

test('a Prettier that is configured but not installed is mentioned once', async () => {
  const repo = Repo.create({ ...CONFIG, 'a.ts': MESSY, 'b.ts': MESSY }, null);
  expect(told(await repo.edited('a.ts'))).toEqual({
    user: expect.stringContaining('not installed'),
  });
  expect(await repo.edited('b.ts')).toMatchObject(SILENT);
});

test('F4: a file written while it is being formatted keeps the newer text, and the index is untouched', async () => {
  const checkpoint = await Checkpoint.open();
  const repo = Repo.create({
    'prettier.config.mjs': `${checkpoint.client}\nawait visit('config', 'hold');\nexport default { singleQuote: true };\n`,
  });
  repo.write({ 'a.ts': 'staged( )\n' });
  repo.git('add', 'a.ts');
  repo.write({ 'a.ts': MESSY });
  const names = readdirSync(repo.root);
  const answer = repo.edited('a.ts');
  const loading = await checkpoint.held();
  repo.write({ 'a.ts': 'newer( )\n' });
  loading.release();
  expect(await answer).toMatchObject(SILENT);
  expect(repo.read('a.ts')).toBe('newer( )\n');

  expect(await afterEdit(repo, 'a.ts')).toBe(TIDY);
  expect(repo.git('show', ':a.ts')).toBe('staged( )');
  expect(readdirSync(repo.root)).toEqual(names);
});
