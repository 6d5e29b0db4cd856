import { expect, test } from 'vitest';
import { Repo } from '../support/repo.ts';
import { pyRepo } from './project.ts';

async function formatted(repo: Repo, files: string[], text: string): Promise<string[]> {
  repo.write(Object.fromEntries(files.map((file) => [file, text])));
  await repo.run(['-t', 'format', '--fix', ...files]);
  return files.map((file) => repo.read(file));
}

test("F3: Prettier's config and exclusions count where a script names them", async () => {
  const repo = Repo.create({
    'package.json': {
      scripts: { format: 'prettier --write --config tools/style.json --ignore-path=.skip .' },
    },
    'tools/style.json': { singleQuote: true },
    '.skip': 'generated\n',
  });
  const messy = 'f( "x" )\n';
  expect(await formatted(repo, ['a.ts', 'generated/a.ts'], messy)).toEqual(["f('x');\n", messy]);
});

test("F3: Ruff's config and exclusions count where a Makefile or pre-commit names them", async () => {
  const repo = pyRepo({
    Makefile: 'format:\n\truff format --config=style.toml\n',
    'style.toml': 'extend-exclude = ["generated"]\n[format]\nquote-style = "single"\n',
  });
  const messy = 'f( "x" )\n';
  expect(await formatted(repo, ['a.py', 'generated/a.py'], messy)).toEqual(["f('x')\n", messy]);

  repo.write({
    Makefile: '',
    '.pre-commit-config.yaml':
      'repos:\n- hooks:\n  - id: ruff-format\n    exclude: |\n      (?x)^(\n        vendor/ # not ours\n      )\n',
  });
  expect(await formatted(repo, ['a.py', 'vendor/a.py'], messy)).toEqual(['f("x")\n', messy]);
});
