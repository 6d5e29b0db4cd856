import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { Repo, scratch } from '../support/repo.ts';
import { asserting, BOTH, CALC, config, expectBreaks, pythonRepo } from './project.ts';

test('an edit to the outline reruns what loaded the file; one to an unentered body does not', async () => {
  const source = 'def used():\n    return 1\n\n\ndef idle(a=1):\n    """Doc."""\n    return a\n';
  const repo = pythonRepo({
    'lib.py': source,
    'README.md': '',
    'tests/test_used.py': asserting('lib.used() == 1', 'import lib'),
    'tests/test_source.py': asserting('inspect.getsource(lib.idle)', 'import inspect, lib'),
  });
  await repo.teach();
  const reader = ['tests/test_source.py'];
  const both = [...reader, 'tests/test_used.py'];
  for (const [before, after, ran] of [
    ['return a', 'return a + 1', reader],
    ['return a', '# Why.\n    return a', reader],
    ['idle(a=1)', 'idle(a=1, *b)', both],
    ['a=1', 'a=2', both],
    ['Doc.', 'Other.', both],
    ['return a', 'yield a', both],
    ['return a', 'return a +', both],
    ['return a', 'break', both],
  ] as const) {
    repo.write({ 'lib.py': source.replace(before, after) });
    expect.soft((await repo.plan()).ran, after).toEqual(ran);
  }
  repo.write({ 'lib.py': source, 'README.md': 'Prose.', 'unrelated.py': 'X = 1\n' });
  expect(await repo.run()).toMatchObject({ status: 'passed', ran: [] });
});

test('a BOM, CRLF, latin-1 and odd paths keep selection by function', async () => {
  const body = (text: string): string =>
    `def used(): return "${text}" and 1\n\ndef idle():\n    return 2\n`;
  const write = (edit: (text: string) => string): void => {
    repo.write({ 'bom.py': `\uFEFF${edit(body('é'))}` });
    repo.write({ 'crlf.py': edit(body('é')).replaceAll('\n', '\r\n') });
    writeFileSync(repo.path('latin.py'), `# coding: latin-1\n${edit(body('é'))}`, 'latin1');
  };
  const tests = {
    'tests/(a) [b]/test_[id].py': asserting('bom.used() == 1', 'import bom'),
    'tests/sp ace/test_c *.py': asserting('crlf.used() == 1', 'import crlf'),
    "tests/ünï/test_it's.py": asserting('latin.used() == 1', 'import latin'),
  };
  const repo = pythonRepo(tests);
  write((text) => text);
  await repo.teach();
  write((text) => text.replace('return 2', 'return 3'));
  expect(await repo.run()).toMatchObject({ status: 'passed', ran: [] });
  write((text) => text.replace('and 1', 'and 0'));
  expect((await repo.run()).failed).toEqual(Object.keys(tests));
});

describe.each(BOTH)('on the %s Python', (python) => {
  // Git ignores the data, so nothing but the footprint can lead from it to a test.
  test('files, folders and probes count, however they are read', async () => {
    const head = 'import os, pathlib, concurrent.futures as futures';
    const cases: Record<string, [source: string, changed: string]> = {
      read: [asserting('open("ignored/read").read() == "1"'), 'ignored/read'],
      probe: [asserting('not pathlib.Path("ignored/probe").exists()', head), 'ignored/probe'],
      list: [asserting('os.listdir("ignored/list") == ["a"]', head), 'ignored/list/b'],
      on_import: [asserting('NAMES == ["a"]', 'from lister import NAMES'), 'ignored/on_import/b'],
      metadata: [asserting('os.listdir("ignored/meta") == ["a"]', head), 'ignored/meta/b'],
      glob: [
        asserting('not list(pathlib.Path("ignored/glob").glob("*/x.py"))', head),
        'ignored/glob/a/x.py',
      ],
      size: [
        asserting(
          'is_small()',
          `${head}\ndef is_small(): return os.stat("ignored/size").st_size < 2`,
        ),
        'ignored/size',
      ],
      thread: [
        asserting(
          'futures.ThreadPoolExecutor().submit(pathlib.Path("ignored/thread").read_text).result() == "1"',
          head,
        ),
        'ignored/thread',
      ],
      legacy: [
        asserting('pytestconfig.rootdir.join("ignored/legacy").read() == "1"', '', 'pytestconfig'),
        'ignored/legacy',
      ],
      doctest: [`"""\n>>> open("ignored/doctest").read()\n'1'\n"""\n`, 'ignored/doctest'],
      optional: [
        asserting('not find_spec("extra")', 'from importlib.util import find_spec'),
        'extra.py',
      ],
      mended: [
        asserting(
          'broken is None',
          'try:\n    import broken\nexcept SyntaxError:\n    broken = None',
        ),
        'broken.py',
      ],
      moved: [
        asserting(
          'n.N == 1',
          `${head}\nos.rename("back", "aside")\nos.rename("aside", "back")\nfrom back import n`,
        ),
        'back/n.py',
      ],
      temp: [
        asserting(
          'n.N == 1',
          'import tempfile\ntempfile.TemporaryFile(dir="home").close()\nfrom home import n',
        ),
        'home/n.py',
      ],
      symlinked: [
        `${head}\ndef test_it(tmp_path, monkeypatch):\n    (tmp_path / "a").symlink_to(os.path.abspath("away"))\n    monkeypatch.syspath_prepend(tmp_path / "a")\n    assert __import__("far").N == 1\n`,
        'away/far.py',
      ],
      hard_link: [
        asserting(
          'not os.link("ignored/link", tmp_path / "a") and (tmp_path / "a").read_text() == "1"',
          head,
          'tmp_path',
        ),
        'ignored/link',
      ],
      frameless: [
        asserting(
          'not monkeypatch.delattr("sys._getframe") and open("ignored/frameless").read() == "1"',
          '',
          'monkeypatch',
        ),
        'ignored/frameless',
      ],
      patched: [
        asserting(
          'not monkeypatch.setattr("os.getcwd", lambda: "/") and open("ignored/patched").read() == "1"',
          '',
          'monkeypatch',
        ),
        'ignored/patched',
      ],
      mkdir: [
        asserting('n.N == 1', `${head}\nfrom pkg import n\nos.makedirs("pkg", exist_ok=True)`),
        'pkg/n.py',
      ],
    };
    const data =
      'read list/a on_import/a meta/a glob/a/y size thread legacy doctest patched link frameless'.split(
        ' ',
      );
    const repo = pythonRepo(
      {
        'pyproject.toml': config('addopts = "--doctest-modules"', 'testpaths = ["tests"]'),
        'lister.py': 'import os\nNAMES = os.listdir("ignored/on_import")\n',
        'broken.py': '(',
        'pkg/n.py': 'N = 1\n',
        'away/far.py': 'N = 1\n',
        'back/n.py': 'N = 1\n',
        'home/n.py': 'N = 1\n',
        ...Object.fromEntries(data.map((name) => [`ignored/${name}`, '1'])),
        ...Object.fromEntries(
          Object.entries(cases).map(([name, [source]]) => [`tests/test_${name}.py`, source]),
        ),
      },
      python,
    );
    await repo.teach();
    // A new link counts as a touch of the file, so that pass is never kept.
    expect((await repo.plan(['--all'])).ran).toEqual(['tests/test_hard_link.py']);
    repo.write(Object.fromEntries(Object.values(cases).map(([, changed]) => [changed, 'N = 2'])));
    expect((await repo.run(['--all'])).failed).toEqual(
      Object.keys(cases)
        .map((name) => `tests/test_${name}.py`)
        .sort(),
    );
  });

  test('a variable counts for the tests that read it, and what a test writes does not', async () => {
    const repo = pythonRepo(
      {
        'tests/test_mode.py': asserting('os.getenv("SHOP_MODE") is None', 'import os'),
        'tests/test_skip.py': asserting(
          'False',
          'import pytest\npytestmark = pytest.mark.skipif("\'SHOP_MODE\' not in os.environ")',
        ),
        'tests/test_database.py': asserting(
          'sqlite3.connect("test.db").executescript("create table if not exists t (n); insert into t values (1)")',
          'import sqlite3',
        ),
        'tests/test_writes.py': [
          'import pathlib, runpy',
          'def test_it(tmp_path):',
          '    for folder in tmp_path, tmp_path / "site-packages", pathlib.Path("out"):',
          '        folder.mkdir(exist_ok=True)',
          '        (folder / "made.py").write_text(f"N = {str(tmp_path)!r}")',
          '        assert runpy.run_path(str(folder / "made.py"))["N"]',
        ].join('\n'),
      },
      python,
    );
    await repo.teach();
    expect((await repo.run(['--all'], { env: { OTHER: '1' } })).ran).toEqual([]);
    const readers = ['tests/test_mode.py', 'tests/test_skip.py'];
    expect(await repo.run(['--all'], { env: { SHOP_MODE: '1' } })).toMatchObject({
      ran: readers,
      failed: readers,
    });
  });
});

test('a new conftest.py, or a new module that shadows an import, is noticed', async () => {
  const repo = pythonRepo({ ...CALC, 'tests/deep/test_deep.py': asserting('True') });
  await repo.teach();
  await expectBreaks(repo, [
    [
      { 'tests/deep/conftest.py': 'def pytest_runtest_setup():\n    1 / 0\n' },
      ['tests/deep/test_deep.py'],
    ],
    [{ 'calc/__init__.py': 'add = int.__add__\nmul = add\n' }, ['tests/test_mul.py']],
  ]);
});

test('a second worktree reuses the cache', async () => {
  const main = pythonRepo({
    ...CALC,
    'tests/test_temp.py': asserting('tmp_path.resolve().is_dir()', '', 'tmp_path'),
  });
  await main.teach();
  const root = join(scratch(), 'deeper', 'linked');
  main.git('worktree', 'add', root);
  expect(await new Repo(root).run(['--all'])).toMatchObject({ status: 'passed', ran: [] });
});
