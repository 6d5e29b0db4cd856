import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { parseConfig } from '@affected/workspace';
import { expect, test } from 'vitest';
import { blocked } from '../support/answers.ts';
import type { Files } from '../support/npm-workspace.ts';
import { Repo, scratch } from '../support/repo.ts';
import { IGNORED, installAll, JS_SOURCE, MIXED, PY_SOURCE, TESTS } from './mixed-tree.ts';

const textOf = (content: Files[string]): string =>
  typeof content === 'string' ? content : `${JSON.stringify(content, null, 2)}\n`;

const mapFiles = (files: Files, change: (path: string, text: string) => [string, string]): Files =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => change(path, textOf(text))));

/** After a passing run, an edit fails the hook and the terminal alike, under each of the three runners. */
async function expectCaught(repo: Repo, place = (path: string): string => path): Promise<void> {
  await repo.sessionStart();
  expect(await repo.run(['--all'])).toMatchObject({ status: 'passed', ran: TESTS.map(place) });
  repo.replace(place(PY_SOURCE), '2 * n', '3 * n');
  expect(await repo.edited(place(PY_SOURCE))).toMatchObject(blocked(`${place(TESTS[2]!)}:5`));
  repo.replace(place(JS_SOURCE), '2 * n', '3 * n');
  const stop = await repo.stop();
  expect(stop).toMatchObject(blocked(`${place(TESTS[0]!)}:3`));
  expect(stop).toMatchObject(blocked(`${place(TESTS[1]!)}:2`));
  expect((await repo.run()).failed).toEqual(TESTS.map(place));
}

test('config, manifests, ignore rules and sources with a byte order mark, CRLF and comments', async () => {
  const files = mapFiles(
    {
      ...MIXED,
      'package.json': { name: 'root' },
      'pnpm-workspace.yaml': '# Ours\npackages:\n  - "packages/*" # all\n',
      'tsconfig.json': '{\n  // Ours\n  "compilerOptions": { "allowJs": true, },\n}\n',
      'affected.config.json':
        '{\n  /* Ours */\n  "modules": { "core": { "inputs": ["a"], } },\n}\n',
      '.gitignore': `out\n# Installed\n${IGNORED}`,
      'out/test_ignored.py': 'assert False\n',
    },
    // pytest refuses the mark in its config, and Jest in a package.json that it reads.
    (path, text) => {
      const mark = /pyproject|(core|old)\/package/.test(path) ? '' : '\ufeff';
      return [path, mark + text.replaceAll('\n', '\r\n')];
    },
  );
  const repo = Repo.create(files, null);
  installAll(repo, MIXED);
  await expectCaught(repo);
  expect(repo.read(JS_SOURCE)).toBe(textOf(files[JS_SOURCE]!).replace('2 * n', '3 * n'));
});

test('a workspace below the git root, reached through a link, with names in NFC and NFD and with spaces', async () => {
  const prefix = `apps/${'läden'.normalize('NFD')} 店/`;
  const rename = (path: string): string =>
    path
      .replace('double.test', `${'déjà'.normalize('NFC')} vu.test`)
      .replace('test_double', `test_${'déjà'.normalize('NFD')} vu`);
  const place = (path: string): string => prefix + rename(path);
  const files = mapFiles(MIXED, (path, text) => [place(path), text]);
  const real = Repo.create({ ...files, '.gitignore': IGNORED }, null);
  installAll(new Repo(real.path(prefix)), MIXED);
  const link = join(scratch(), 'link');
  symlinkSync(real.root, link);
  await expectCaught(new Repo(link), place);
});

test('a package and a Python project in submodules', async () => {
  const folders = ['packages/core', 'service'];
  const filesIn = (wanted: (path: string) => boolean): Files =>
    Object.fromEntries(Object.entries(MIXED).filter(([path]) => wanted(path)));
  const own = filesIn((path) => !folders.some((folder) => path.startsWith(folder)));
  const repo = Repo.create({ ...own, '.gitignore': IGNORED }, null);
  for (const folder of folders) {
    const files = mapFiles(
      filesIn((path) => path.startsWith(folder)),
      (path, text) => [path.slice(folder.length + 1), text],
    );
    const { root } = Repo.create({ ...files, '.gitignore': IGNORED }, null);
    repo.git('-c', 'protocol.file.allow=always', 'submodule', 'add', root, folder);
  }
  installAll(repo, MIXED);
  repo.commit();
  await expectCaught(repo);
});

test('a config in UTF-16 is refused with the cure', () => {
  const text = new TextDecoder().decode(Buffer.from('\ufeff{}', 'utf16le'));
  expect(() => parseConfig(text)).toThrow('affected.config.json is UTF-16; save it as UTF-8');
});
