import { appendFileSync, existsSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Store } from '@affected/cache';
import { Tables } from '@affected/claude/session/tables';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import * as z from 'zod';
import { scratch } from '../support/repo.ts';

function open(dir: string) {
  const store = new Store(dir);
  const tables = new Tables(store, 'shelf', 'key', { text: z.string() });
  const table = tables.table('text');
  return {
    path: store.pathOf('shelf', 'key'),
    put: (key: string, value?: string) =>
      tables.update(() => (value === undefined ? table.delete(key) : table.set(key, value))),
    entries: () => tables.update(() => Object.fromEntries(table)),
  };
}

test('processes that share the tables agree, whatever lines are cut short between their changes', async () => {
  const step = fc.record({
    writer: fc.constantFrom(0, 1),
    key: fc.constantFrom('a', 'é\n', ''),
    value: fc.option(fc.string({ unit: 'binary' }), { nil: undefined }),
    garbage: fc.constantFrom('', '\n["text","","a","cut', '\nnull\n', '\n["other","","a",1]\n'),
  });
  await fc.assert(
    fc.property(fc.array(step), (steps) => {
      const dir = scratch();
      const both = [open(dir), open(dir)] as const;
      const model = new Map<string, string | undefined>();
      for (const { writer, key, value, garbage } of steps) {
        both[writer].put(key, value);
        model.set(key, value);
        if (existsSync(both[0].path)) appendFileSync(both[0].path, garbage);
      }
      for (const tables of [...both, open(dir)])
        expect(tables.entries()).toEqual(Object.fromEntries(model));
    }),
    { seed: 1, numRuns: 40 },
  );
});

test('a change appends only itself, and overruled lines do not pile up', () => {
  const dir = scratch();
  const [writer, reader] = [open(dir), open(dir)];
  writer.put('kept', 'x'.repeat(10_000));
  const { size } = statSync(writer.path);
  writer.put('small', 'y');
  expect(statSync(writer.path).size - size).toBeLessThan(50);
  reader.entries();
  for (let round = 0; round < 200; round++) writer.put('big', String(round).repeat(3000));
  expect(statSync(writer.path).size).toBeLessThan(350_000);
  expect(reader.entries()).toEqual(writer.entries());
  expect(Object.keys(reader.entries())).toEqual(['kept', 'small', 'big']);
});

test('what the disk refused is kept, and written with the next change', () => {
  const folder = join(scratch(), 'folder');
  writeFileSync(folder, 'a file, where the folder should be');
  const tables = open(folder);
  tables.put('first', '1');
  expect(tables.entries()).toEqual({ first: '1' });
  rmSync(folder);
  tables.put('second', '2');
  expect(open(folder).entries()).toEqual({ first: '1', second: '2' });
});
