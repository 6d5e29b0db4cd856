import { mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { attempt, type Input } from '@affected/core';
import { expect, test } from 'vitest';
import { ImportScans } from '../../packages/scheduler/src/imports.ts';
import { State } from '../../packages/scheduler/src/state.ts';
import { range } from '../bench/layered-graph.ts';
import { seededRandom } from '../recall/seeded-random.ts';
import { scripted } from '../support/projects.ts';
import { scratch } from '../support/repo.ts';

const FOLDERS = ['a', 'a/b', 'c'];
const PATHS = ['.', ...FOLDERS].flatMap((dir) =>
  ['x.ts', 'x.js', 'y.ts', 'b', '.gitignore'].map((name) => join(dir, name)),
);
const TEXTS = ['x.ts', 'y.ts', '*.js', 'b/', '!x.ts', ''];
const INPUTS = [
  ...['file', 'exists', 'dir', 'glob'].flatMap((kind) =>
    [...PATHS, ...FOLDERS].map((path) => `${kind}:${path}`),
  ),
  ...FOLDERS.flatMap((dir) => [`stem:${dir}/x`, `glob:${dir}/**/*.ts`]),
  'named:x',
] as Input[];

/** A state with its scan, whose list of files is the same array until a file comes or goes. */
function open(root: string, stateDir: string) {
  const state = new State(root, stateDir);
  const scans = new ImportScans(state);
  const lists = new WeakMap<object, string[]>();
  const look = async () => {
    await state.sweep({});
    const { files } = state.tree;
    lists.set(files, lists.get(files) ?? [...files]);
    const { targets } = scans.scan({
      id: 'words',
      files: lists.get(files) ?? [],
      namesIn: (text) => [text],
      place: (file, name) => [join(dirname(file), name)].filter((path) => files.has(path)),
      setting: state.tree.layout,
    });
    const digests = INPUTS.map((input) => [input, state.observer.digest(input, {})]);
    return { files: [...files], targets: [...targets], digests };
  };
  return { state, look };
}

test('after any edits and restarts, what is remembered equals a first look', async () => {
  const [root, stateDir, nowhere] = [scratch(), scratch(), scratch()];
  const random = seededRandom(process.env.SEED ?? 1);
  const pick = (items: string[]) => items[random(items.length)] ?? '';
  const write = () => {
    const path = join(root, pick(PATHS));
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, pick(TEXTS));
  };
  const remove = () => rmSync(join(root, pick([...PATHS, ...FOLDERS])), { recursive: true });
  const move = () => renameSync(join(root, pick(FOLDERS)), join(root, pick(FOLDERS)));
  const changes = [write, write, write, write, write, write, remove, move];

  let kept = open(root, stateDir);
  for (const round of range(300)) {
    const restarts = random(5) === 0;
    if (restarts) kept.state.tidy();
    attempt(changes[random(changes.length)] ?? write);
    if (restarts) kept = open(root, stateDir);
    await new Promise(setImmediate);
    expect(await kept.look(), `round ${round}`).toEqual(await open(root, nowhere).look());
  }
});

test('a file that is other bytes for a moment, or gone, leaves no wrong imports behind', async () => {
  const [root, stateDir] = [scratch(), scratch()];
  const write = (name: string, text: string) => writeFileSync(join(root, name), text);
  const restore = () => ['x.ts', 'y.ts'].forEach((name) => write(name, 'x.ts'));
  restore();
  const { state, look } = open(root, stateDir);
  await state.sweep({});
  state.snapshot();
  // The sweep in `look` comes too soon to be repeated.
  write('x.ts', '');
  rmSync(join(root, 'y.ts'));
  expect((await look()).targets.flatMap(([, targets]) => targets)).toEqual([]);
  state.tidy();
  restore();
  expect(await open(root, stateDir).look()).toEqual(await open(root, scratch()).look());
});

test('a file and a folder that swap names are noticed', async () => {
  const root = scratch();
  mkdirSync(join(root, 'a'));
  for (const file of ['a/x.ts', 'c']) writeFileSync(join(root, file), '');
  const { state, look } = open(root, scratch());
  await look();
  const beforeMs = Date.now();
  for (const [from, to] of ['ab', 'ca', 'bc'])
    renameSync(join(root, from ?? ''), join(root, to ?? ''));
  await new Promise(setImmediate);
  expect((await look()).files).toEqual(['a', 'c/x.ts']);
  expect(state.disk.hasWritesSince(beforeMs)).toBe(true);
  expect(state.disk.hasWritesSince(Date.now() + 3000)).toBe(false);
});

test('a tree large enough for two threads shows an edit at either end', async () => {
  const names = ['a', 'z'];
  const { repo } = await scripted(names);
  repo.write(Object.fromEntries(range(5000).map((index) => [`m/${index}.md`, ''])));
  await repo.teach();
  for (const name of [...names, ...names]) {
    expect((await repo.plan(['--all'])).tasks.filter(({ cached }) => !cached)).toEqual([]);
    repo.write({ [`${name}/value.txt`]: 'evil' });
    const { tasks } = await repo.plan(['--all']);
    expect(tasks.filter(({ cached }) => !cached)).toMatchObject([{ module: name }]);
    repo.write({ [`${name}/value.txt`]: 'good' });
  }
});
