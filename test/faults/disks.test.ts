import { readFileSync } from 'node:fs';
import { runtimeDir } from '@affected/daemon/address';
import { describe, expect, onTestFinished, test, type TestContext } from 'vitest';
import { blocked, SILENT, told } from '../support/answers.ts';
import { Namespace, type Disk } from '../support/namespace.ts';
import { scripted, setValue } from '../support/projects.ts';
import { Repo, scratch } from '../support/repo.ts';
import { JS_SOURCE, MIXED, mixedRepo, PY_SOURCE, TESTS } from './mixed-tree.ts';

const FAULTS: Record<string, (disk: Disk) => void> = {
  full: (disk) => disk.fill(),
  'read-only': (disk) => disk.protect(),
};

async function confine(repo: Repo, context: TestContext): Promise<Namespace> {
  const namespace = await Namespace.open(context);
  repo.wrapper = namespace.wrapper;
  onTestFinished(async () => void (await repo.affected(['daemon', 'stop'])));
  return namespace;
}

describe.each(Object.entries(FAULTS))('a %s disk', (_, spoil) => {
  test('under the state folder loses no work of a session, and no count of blocks', async (context) => {
    const { repo } = await scripted();
    const namespace = await confine(repo, context);
    const disk = namespace.mountDisk(repo.path('.git/affected'));
    await repo.teach();
    spoil(disk);

    await repo.sessionStart();
    repo.write({ 'a/value.txt': 'bad' });
    repo.commit();
    expect(await repo.stop()).toMatchObject(blocked('is bad'));
    const again = { stop_hook_active: true };
    expect(told(await repo.stop(again)).user).toContain('nothing changed since');
    expect((await repo.run(['--all', '--no-daemon'])).failed).toEqual(['a']);
    expect(await setValue(repo, 'a', 'mended')).toMatchObject(SILENT);

    disk.mend();
    await repo.expectUnharmed();
    expect(await repo.run(['--no-daemon'])).toMatchObject({ status: 'passed', ran: [] });
  });

  test('under the temporary folders gives no pass and no block for nothing', async (context) => {
    const repo = mixedRepo(MIXED);
    const namespace = await confine(repo, context);
    repo.env = { TMPDIR: scratch() };
    for (const folder of [repo.env.TMPDIR!, runtimeDir()!])
      spoil(namespace.mountDisk(folder, { isEmpty: true }));

    for (const source of [JS_SOURCE, PY_SOURCE]) repo.replace(source, '2 * n', 'n * 2');
    told(await repo.stop());
    for (const source of [JS_SOURCE, PY_SOURCE]) repo.replace(source, 'n * 2', 'n * 3');
    const { failed, unverified, tasks } = await repo.run();
    expect(failed.length + unverified.length, JSON.stringify(tasks)).toBe(TESTS.length);
    await repo.expectUnharmed();
  });

  test('under the working tree leaves sources and settings whole', async (context) => {
    const settings = '.claude/settings.json';
    const files = {
      // Each grows past one block.
      'ugly.js': `export const list=[${'1,'.repeat(1900)}]\n`,
      [settings]: `${JSON.stringify({ env: { NOTE: 'x'.repeat(3900) } })}\n`,
    };
    const repo = Repo.create({ 'package.json': {}, '.prettierrc': '{}\n', ...files });
    const namespace = await confine(repo, context);
    repo.env = { AFFECTED_CACHE_DIR: scratch(), HOME: scratch() };
    const disk = namespace.mountDisk(repo.root);
    const listing = (): string => namespace.sh('find "$1"', repo.root);
    const before = listing();
    spoil(disk);
    // A write can then begin, and not end.
    if (spoil === FAULTS.full) disk.fill(4096);

    const cause = /no space left|read-only/;
    expect(told(await repo.edited('ugly.js')).user).toMatch(cause);
    const failure = { exitCode: 3, stderr: expect.stringMatching(cause) };
    expect(await repo.affected(['init'])).toMatchObject(failure);
    expect((await repo.affected(['run', '--fix', 'ugly.js'])).exitCode).not.toBe(0);
    for (const [file, text] of Object.entries(files))
      expect(readFileSync(namespace.reach(repo.path(file)), 'utf8'), file).toBe(text);
    expect(listing()).toBe(before);
    await repo.expectNoStrays();
  });
});

test('a disk that fills up while `init` writes leaves the settings whole', async (context) => {
  const settings = '.claude/settings.json';
  const text = `${JSON.stringify({ env: { NOTE: 'x'.repeat(100_000) } })}\n`;
  const repo = Repo.create({ [settings]: text }, null);
  const namespace = await confine(repo, context);
  // There is room for the launcher, and for half of the settings.
  namespace.mountDisk(repo.root).fill(60_000);
  expect(await repo.affected(['init'], { env: { HOME: scratch() } })).toMatchObject({
    exitCode: 3,
    stderr: expect.stringMatching(/settings\.json.*no space left/),
  });
  expect(readFileSync(namespace.reach(repo.path(settings)), 'utf8')).toHaveLength(text.length);
});
