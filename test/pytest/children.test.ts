import { once } from 'node:events';
import { chmodSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { writeFiles } from '../support/npm-workspace.ts';
import { asserting, BOTH, pythonRepo } from './project.ts';

const HEAD = 'import calc, multiprocessing, os, signal, socket, subprocess, sys';
const ADDS = 'import calc; assert calc.add(2, 3) == 5';
const CALC = `import os

def add(a, b):
    assert "SHOP_MODE" not in os.environ and open("ignored/data").read() == "1"
    return a + b
`;

const calls = (command: string): string => asserting(`subprocess.call(${command}) == 0`, HEAD);
const inPool = (method: string): string => `${HEAD}
def test_it():
    with multiprocessing.get_context("${method}").Pool(1) as pool:
        assert pool.apply(os.stat, ["."]) and pool.apply(calc.add, [2, 3]) == 5
`;

const RECORDED = {
  'test_by_name.py': calls(`["python", "-c", "${ADDS}"]`),
  'test_command.py': calls('["shop"]'),
  'test_fork.py': inPool('fork'),
  'test_forkserver.py': inPool('forkserver'),
  'test_killed.py': `${HEAD}
def test_it():
    code = "${ADDS}; import os; os.kill(os.getpid(), 9)"
    assert subprocess.call([sys.executable, "-c", code]) == -9
`,
  'test_spawn.py': inPool('spawn'),
  'test_writes.py': `${HEAD}
def test_it():
    code = "${ADDS}; import os; os.mkdir('ignored/out'); open('ignored/out/a', 'w').close()"
    assert subprocess.call([sys.executable, "-c", code]) == 0
    assert os.listdir("ignored/out") == ["a"] and open("ignored/out/a").read() == ""
    __import__("shutil").rmtree("ignored/out")
`,
};
const BLIND = {
  'test_grandchild.py': calls(`[sys.executable, "-c", "import os; os.system('true'); ${ADDS}"]`),
  'test_isolated.py': calls(`[sys.executable, "-E", "-c", "${ADDS}"]`),
  'test_shell.py': calls(`["sh", "-c", "exec python -c '${ADDS}'"]`),
};

test.each(BOTH)('child processes of the %s Python are recorded; others are blind', async (name) => {
  const repo = pythonRepo(
    {
      'calc.py': CALC,
      'unused.py': '',
      'ignored/data': '1',
      ...RECORDED,
      ...BLIND,
      // What it prints is the same as under a shell, which starts it without the recorder.
      'state.py':
        'import os, sys\nprint(sorted({*sys.modules} - {"_posixsubprocess"}), sys.path, sys.custom, os.getenv("PYTHONPATH"))\n',
      'test_unnoticed.py': asserting(
        'subprocess.check_output(["python", "state.py"]) == subprocess.check_output("python state.py", shell=True)',
        'import subprocess',
      ),
    },
    name,
  );
  writeFiles(repo.site, { 'sitecustomize.py': 'import sys\nsys.custom = 1\n' });
  const script = `#!${repo.path('.venv/bin/python')}\nimport sys; sys.path[0] = "."; ${ADDS}\n`;
  repo.write({ '.venv/bin/shop': script });
  chmodSync(repo.path('.venv/bin/shop'), 0o755);
  await repo.teach();
  const pending = async (env = {}): Promise<string[]> =>
    (await repo.plan(['--all'], { env })).ran.filter((file) => file !== 'test_unnoticed.py');
  const all = Object.keys({ ...RECORDED, ...BLIND }).sort();

  repo.write({ 'unused.py': 'N = 1\n' });
  expect(await pending()).toEqual(Object.keys(BLIND));
  expect(await pending({ SHOP_MODE: '1' })).toEqual(all);
  repo.write({ 'ignored/data': '2' });
  expect(await pending()).toEqual(all);
  repo.write({ 'ignored/data': '1', 'calc.py': CALC.replace('a + b', 'a - b') });
  expect(await pending()).toEqual(all);
});

test('a child sees what it would in a plain run, and what it makes anew was an input', async () => {
  const repo = pythonRepo({
    'golden.txt': '1',
    'test_enum.py': calls(
      `[sys.executable, "-c", "import enum, os; os.getenv(enum.Enum('E', {'A': 'A'}, type=str).A)"]`,
    ),
    'test_putenv.py': `${calls(`[sys.executable, "-c", "import os; os.environ['PUT']"]`)}os.putenv("PUT", "1")\n`,
    'test_golden.py': `${HEAD}
def test_it():
    before = open("golden.txt").read()
    os.remove("golden.txt")
    subprocess.call([sys.executable, "-c", "open('golden.txt', 'w').write('1')"])
    assert open("golden.txt").read() == before
`,
    'calc.py': '',
  });
  await repo.teach();
  repo.write({ 'golden.txt': '2' });
  expect((await repo.plan(['--all'])).ran).toContain('test_golden.py');
});

test('an outside service makes a test depend on its whole module, through native code too', async () => {
  const server = createServer((socket) => socket.end()).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  const repo = pythonRepo({
    'unused.py': '',
    'test_connects.py': asserting('psycopg2.connect()', 'import psycopg2'),
    'test_imports.py': asserting('psycopg2', 'import psycopg2'),
    'test_odbc.py': asserting('pyodbc', 'import pyodbc'),
    'test_socket.py': asserting(
      `socket.create_connection(("127.0.0.1", ${port})).recv(1) == b""`,
      'import socket',
    ),
  });
  // Like the real drivers, these connect without Python's sockets.
  writeFiles(repo.site, { 'psycopg2.py': 'def connect():\n    return 1\n', 'pyodbc.py': '' });
  await repo.teach();
  expect((await repo.plan(['--all'])).ran).toEqual([]);
  repo.write({ 'unused.py': 'N = 1\n' });
  expect((await repo.run()).ran).toEqual(['test_connects.py', 'test_odbc.py', 'test_socket.py']);
});
