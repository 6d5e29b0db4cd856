import { describe, expect, test } from 'vitest';
import { blocked, SILENT, told } from '../support/answers.ts';
import { Checkpoint } from '../support/checkpoint.ts';
import { daemonOf, gone } from '../support/daemon.ts';
import type { Files } from '../support/npm-workspace.ts';
import { mixedRepo } from './mixed-tree.ts';

/** 1024 takes each runner some ten seconds. */
const FLOOD_MB = Number(process.env.FLOOD_MB ?? 32);

/** The test reads its orders from value.txt, and fails if they hold "bad". */
const javascript = ({ client }: Checkpoint): string => `${client}
const { spawn } = process.getBuiltinModule('node:child_process');
const fs = process.getBuiltinModule('node:fs');
test('is good', async () => {
  const value = fs.readFileSync('value.txt', 'utf8');
  if (value.includes('child')) {
    const child = spawn('sh', ['-c', 'trap "" TERM; exec sleep 600'], { stdio: 'ignore' });
    child.unref();
    fs.writeFileSync('.git/child', String(child.pid));
  }
  if (value.includes('flood')) for (let left = ${FLOOD_MB}; left > 0; left--) console.log('noise '.repeat(174_763));
  if (value.includes('hold')) await visit('test', value);
  while (value.includes('spin'));
  expect(value).not.toContain('bad');
}, 600_000);
`;

const python = ({ port }: Checkpoint): string => `import json, os, socket, subprocess, time
from pathlib import Path

def test_is_good():
    value = Path("value.txt").read_text()
    if "child" in value:
        child = subprocess.Popen(["sh", "-c", 'trap "" TERM; exec sleep 600'])
        Path(".git/child").write_text(str(child.pid))
    if "flood" in value:
        for _ in range(${FLOOD_MB}):
            print("noise " * 174_763)
    if "hold" in value:
        with socket.create_connection(("127.0.0.1", ${port})) as line:
            line.sendall(json.dumps({"name": "test", "value": value, "pid": os.getpid()}).encode() + b"\\n")
            line.recv(1)
    while "spin" in value:
        time.sleep(600)
    assert "bad" not in value
`;

const PROJECTS: Record<string, (checkpoint: Checkpoint) => Files> = {
  Vitest: (checkpoint) => ({
    'package.json': { scripts: { test: 'vitest run --globals' } },
    'a.test.js': javascript(checkpoint),
  }),
  Jest: (checkpoint) => ({
    'package.json': { scripts: { test: 'jest' } },
    'a.test.js': javascript(checkpoint),
  }),
  pytest: (checkpoint) => ({ 'pytest.ini': '[pytest]\n', 'test_a.py': python(checkpoint) }),
};

describe.each(Object.entries(PROJECTS))('%s', (_, filesOf) => {
  async function open() {
    const checkpoint = await Checkpoint.open();
    const repo = mixedRepo({ ...filesOf(checkpoint), 'value.txt': 'good' });
    await repo.sessionStart();
    const order = (value: string) => {
      repo.write({ 'value.txt': value });
      return repo.edited('value.txt');
    };
    return { repo, checkpoint, order };
  }

  test('the worker, the runner or the daemon is killed mid-run', async () => {
    const { repo, checkpoint, order } = await open();
    const victims = {
      worker: async (pid: number) => [pid],
      runner: async () => (await daemonOf(repo)).runnerPids,
    };
    for (const [name, pidsOf] of Object.entries(victims)) {
      const hook = order(`hold ${name}`);
      const visit = await checkpoint.held();
      for (const pid of await pidsOf(visit.pid)) process.kill(pid, 'SIGKILL');
      expect(told(await hook).claude, name).toContain('not verified');
      await gone(visit.pid);
    }

    const hook = order('hold, bad');
    const visit = await checkpoint.held();
    process.kill((await daemonOf(repo)).pid, 'SIGKILL');
    await gone(visit.pid);
    checkpoint.releaseAll();
    expect(await hook).toMatchObject(blocked('good'));
    expect(await order('mended')).toMatchObject(SILENT);
    await repo.expectUnharmed();
  });

  test('a test leaves a child, floods its output, or never ends', async () => {
    const { repo, order } = await open();
    expect(await order('child')).toMatchObject(SILENT);
    await gone(Number(repo.read('.git/child')));

    const flooded = await order('flood, bad');
    expect(flooded).toMatchObject(blocked('good'));
    expect(flooded.stderr.length).toBeLessThanOrEqual(2000);
    expect((await daemonOf(repo)).memoryBytes).toBeLessThan(300e6);

    repo.write({ 'affected.config.json': { timeoutSeconds: 3 } });
    expect(told(await order('child, spin')).claude).toContain('time limit of 3 s');
    await gone(Number(repo.read('.git/child')));
    await repo.expectUnharmed();
  });
});
