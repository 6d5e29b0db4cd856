import { readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { writeFiles } from '../support/npm-workspace.ts';
import { scratch, type Repo } from '../support/repo.ts';
import { asserting, BOTH, CALC, config, expectBreaks, pythonRepo } from './project.ts';

/** Defines `note()`, which leaves a line for the test to read. */
const NOTE =
  'import os, pytest\ndef note(text):\n    with open("ignored/notes", "a") as file:\n        file.write(f"{text}\\n")\n';
const notesOf = (repo: Repo): string[] => repo.read('ignored/notes').trim().split('\n');

function testFiles(names: string, source: string): Record<string, string> {
  return Object.fromEntries([...names].map((name) => [`test_${name}.py`, source]));
}

test('a library is imported once for many runs, and again when another version is installed', async () => {
  const repo = pythonRepo({ 'test_it.py': asserting('dep.N == 1', 'import dep') });
  const library = (n: number) => ({
    'dep.py': `import os\nN = ${n}\nIMPORTED_BY = os.getpid()\n`,
    [`dep-${n}.dist-info/METADATA`]: `Name: dep\nVersion: ${n}\n`,
  });
  writeFiles(repo.site, library(1));
  await repo.teach();
  repo.write({
    'test_it.py': asserting('dep.N == 1 and dep.IMPORTED_BY != os.getpid()', 'import dep, os'),
  });
  expect((await repo.run()).status).toBe('passed');
  writeFiles(repo.site, library(22));
  expect((await repo.run()).tasks[0]?.failures[0]?.message).toContain('22 == 1');
});

test.each(['os.environ.get("SHOP_MODE")', 'dict(os.environ).get("SHOP_MODE")'])(
  'a library that reads %s on import sees what conftest.py set first',
  async (read) => {
    const repo = pythonRepo({
      'conftest.py': 'import os\nos.environ["SHOP_MODE"] = "test"\nimport dep\n',
      'test_it.py': asserting('dep.SHOP_MODE == "test"', 'import dep'),
    });
    writeFiles(repo.site, { 'dep.py': `import os\nSHOP_MODE = ${read}\n` });
    await repo.teach();
    expect(await repo.run(['--all', '--no-cache'])).toMatchObject({ status: 'passed' });
  },
);

describe.each(BOTH)('on the %s Python', (python) => {
  test('a file that fails alone and passes in plain order passes, and follows what it needs', async () => {
    const repo = pythonRepo(
      {
        'registry.py': 'NAMES = []\n',
        'test_a.py': 'import registry\ndef test_it():\n    registry.NAMES.append("a")\n',
        'test_b.py': asserting('registry.NAMES == ["a"]', 'import registry'),
      },
      python,
    );
    await repo.teach();
    repo.replace('test_b.py', '["a"]', 'list("a")');
    expect((await repo.run()).status).toBe('passed');
    repo.replace('test_a.py', '"a"', '"z"');
    expect((await repo.run()).failed).toEqual(['test_b.py']);
  });
});

test('a costly session fixture is shared by the files after the first, and torn down', async () => {
  const repo = pythonRepo({
    'ignored/notes': '',
    'conftest.py': `${NOTE}import time\n@pytest.fixture(scope="session")\ndef database():\n    time.sleep(0.3)\n    note("up")\n    yield 1\n    note("down")\n`,
    ...testFiles('abcd', asserting('database', '', 'database')),
  });
  await repo.teach();
  expect(notesOf(repo)).toEqual(['up', 'down', 'up', 'down']);
});

test('a slow module that files begin with is imported once, but not for one that prepares it', async () => {
  const app = `${NOTE}import time\ntime.sleep(0.06)\nMODE = os.getenv("SHOP_MODE")\nnote(MODE)\n`;
  const repo = pythonRepo({
    'ignored/notes': '',
    'app.py': app,
    ...testFiles('abcde', asserting('app.MODE is None', 'import app')),
    'test_f.py': asserting('app.MODE', 'import os\nos.environ["SHOP_MODE"] = "f"\nimport app'),
    'test_g.py': asserting('"app" not in sys.modules', 'import sys'),
  });
  await repo.teach();
  expect(notesOf(repo).length).toBeLessThanOrEqual(4);

  // A second import would get past this.
  repo.write({ 'app.py': `${app}if not hasattr(os, "once"):\n    os.once = 1\n    1 / 0\n` });
  const users = [...'abcdef'].map((name) => `test_${name}.py`);
  expect(await repo.run()).toMatchObject({ ran: users, failed: users });
});

test('each file gets the seed of conftest.py, the stubs beside it, and a clean slate', async () => {
  const head = `import app, atexit, os, random, time
os.mkdir("ignored/lock")
atexit.register(os.rmdir, "ignored/lock")
atexit.register(time.sleep, 0.05)`;
  const source = asserting('app.device.N and random.random() == random.Random(7).random()', head);
  const repo = pythonRepo({
    'ignored/notes': '',
    'conftest.py': 'import random\nrandom.seed(7)\n',
    'app.py': 'import device, time\ntime.sleep(0.06)\n',
    'device.py': 'N = 0\n',
    'tests/device.py': 'N = 1\n',
    ...Object.fromEntries([...'abcde'].map((name) => [`tests/test_${name}.py`, source])),
  });
  // Short of the whole suite, a failure gets no second try in plain order.
  const files = [...'abcd'].map((name) => `tests/test_${name}.py`);
  expect(await repo.run(files)).toMatchObject({ status: 'passed', ran: files });
});

test('files run one at a time, unless the project uses xdist', async () => {
  const repo = pythonRepo({
    'affected.config.json': { concurrency: 2 },
    'ignored/notes': '',
    ...testFiles('ab', `${NOTE}note("in")\ndef test_it():\n    note("out")\n`),
  });
  await repo.teach();
  expect(notesOf(repo)).toEqual(['in', 'out', 'in', 'out']);

  // Opening a pipe waits for its other end, so these two pass only side by side.
  const meets = (mode: string): string =>
    `import contextlib, os\ndef test_it(worker_id):\n    assert worker_id != "master"\n    with contextlib.suppress(FileExistsError):\n        os.mkfifo("ignored/pipe")\n    os.close(os.open("ignored/pipe", os.${mode}))\n`;
  repo.write({
    'affected.config.json': { concurrency: 2, timeoutSeconds: 30 },
    'pyproject.toml': config('addopts = "-n 2"'),
    'test_a.py': meets('O_WRONLY'),
    'test_b.py': meets('O_RDONLY'),
  });
  expect(await repo.run()).toMatchObject({ status: 'passed', ran: ['test_a.py', 'test_b.py'] });
});

test.each([
  ['forks', ''],
  [
    'one process',
    'import threading\nthreading.Thread(target=threading.Event().wait, daemon=True).start()\n',
  ],
])('with %s, only bytecode is left behind', async (_, conftest) => {
  const repo = pythonRepo({
    '.gitignore': '.venv\n__pycache__\n/ignored\n',
    'ignored/notes': '',
    'conftest.py': conftest,
    'test_it.py': `${NOTE}def test_it(tmp_path, cache):\n    cache.set("a/b", 1)\n    note(os.getpgrp())\n    (tmp_path / "file").touch()\n`,
  });
  const options = { env: { TMPDIR: scratch() } };
  await repo.teach(options);
  await repo.affected(['daemon', 'stop'], options);
  const untracked = repo.git('ls-files', '--others', '--directory').split('\n');
  expect(untracked.filter((path) => path !== '__pycache__/')).toEqual(['.venv/', 'ignored/']);
  const left = readdirSync(options.env.TMPDIR, { recursive: true, encoding: 'utf8' });
  expect(left.filter((name) => /pytest|affected-\w{6,8}$/.test(name))).toEqual([]);
  expect(() => process.kill(-Number(notesOf(repo)[0]), 0)).toThrow('ESRCH');
});

test('a submodule that the parent has loaded is gone once nothing imports it', async () => {
  const source = (imports: string) => asserting('xml.dom.minidom.parseString("<a/>")', imports);
  const repo = pythonRepo({ 'test_it.py': source('import xml.dom.minidom') });
  await repo.teach();
  expect((await repo.run(['--all', '--no-cache'])).status).toBe('passed');
  repo.write({ 'test_it.py': source('import xml.dom') });
  expect((await repo.run()).failed).toEqual(['test_it.py']);
});

test('where warnings are errors, a library that warns on import is not imported ahead', async () => {
  const muffled =
    'import warnings\nwith warnings.catch_warnings():\n    warnings.simplefilter("ignore")\n    import old';
  const repo = pythonRepo({
    'pytest.ini': '[pytest]\nfilterwarnings = error\n',
    'test_it.py': asserting('old', muffled),
  });
  writeFiles(repo.site, { 'old.py': 'import warnings\nwarnings.warn("outdated")\n' });
  await repo.teach();
  repo.write({ 'test_it.py': asserting('old', 'import old') });
  expect((await repo.run()).tasks[0]?.failures[0]?.message).toContain('outdated');
});

test('a file comes onto the list when code or data that had it ignored changes', async () => {
  const repo = pythonRepo({
    'conftest.py': 'from skips import collect_ignore\n',
    'skips.py': 'import deep\ncollect_ignore = [deep.name(), open("skip.txt").read()]\n',
    'deep.py': 'def name():\n    return "test_b.py"\n',
    'skip.txt': 'test_c.py',
    'test_a.py': asserting('True'),
    ...testFiles('bc', asserting('False')),
  });
  await repo.teach();
  await expectBreaks(repo, [
    [{ 'deep.py': 'def name():\n    return "none.py"\n' }, ['test_b.py']],
    [{ 'skip.txt': 'none.py' }, ['test_c.py']],
  ]);
});

test('a file that leans on the imports of another is collected with it, and runs alone', async () => {
  const repo = pythonRepo({
    'pkg/__init__.py': '',
    'pkg/sub.py': 'N = 1\n',
    'test_a.py': asserting('pkg.sub.N == 1', 'import pkg'),
    'test_b.py': asserting('False', 'import pkg.sub'),
  });
  expect(await repo.run(['test_a.py'])).toMatchObject({ status: 'passed', ran: ['test_a.py'] });
  repo.write({ 'test_b.py': asserting('True') });
  expect((await repo.run()).failed).toEqual(['test_a.py']);
});

test('where Python writes no bytecode, each edit still takes effect', async () => {
  const env = { PYTHONDONTWRITEBYTECODE: '1' };
  const repo = pythonRepo({
    'value.py': 'N = 1\n',
    'test_it.py': asserting('N == 1', 'from value import N'),
  });
  await repo.teach({ env });
  repo.write({ 'value.py': 'N = 2\n' });
  expect((await repo.run([], { env })).failed).toEqual(['test_it.py']);
  expect(readdirSync(repo.root)).not.toContain('__pycache__');
});

test('a conftest.py that starts a thread gets no fork after it, and fresh code', async () => {
  const repo = pythonRepo({
    ...CALC,
    'conftest.py':
      'import concurrent.futures as futures, pytest\npool = futures.ThreadPoolExecutor(1)\npool.submit(int).result()\n\n@pytest.fixture(autouse=True)\ndef uses_thread():\n    pool.submit(int).result(timeout=20)\n',
  });
  await repo.teach();
  repo.replace('calc.py', 'a * b', 'a - b');
  expect((await repo.run()).failed).toEqual(['tests/test_mul.py']);
});
