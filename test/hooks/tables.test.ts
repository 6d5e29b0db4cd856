import { appendFileSync, mkdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Tables } from '@affected/claude/session/tables';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import * as z from 'zod';
import { scratch } from '../support/repo.ts';

function open(path: string) {
  const tables = new Tables(path, { text: z.string() });
  const table = tables.table('text');
  return {
    put: (key: string, value?: string) =>
      tables.update(() => (value === undefined ? table.delete(key) : table.set(key, value))),
    entries: () => tables.update(() => Object.fromEntries(table)),
  };
}

test('processes that share the tables agree, whatever lines are cut short between their changes', () => {
  const step = fc.record({
    writer: fc.constantFrom(0, 1),
    key: fc.constantFrom('a', 'é\n', ''),
    value: fc.option(fc.string({ unit: 'binary' }), { nil: undefined }),
    garbage: fc.constantFrom('', '\n["text","","a","cut', '\nnull\n', '\n["other","","a",1]\n'),
  });
  fc.assert(
    fc.property(fc.array(step), (steps) => {
      const path = join(scratch(), 'tables');
      const both = [open(path), open(path)] as const;
      const model = new Map<string, string | undefined>();
      for (const { writer, key, value, garbage } of steps) {
        both[writer].put(key, value);
        model.set(key, value);
        appendFileSync(path, garbage);
      }
      for (const tables of [...both, open(path)])
        expect(tables.entries()).toEqual(Object.fromEntries(model));
    }),
    { seed: 1, numRuns: 40 },
  );
});

test('a change appends only itself, and overruled lines do not pile up', () => {
  const path = join(scratch(), 'tables');
  const [writer, reader] = [open(path), open(path)];
  writer.put('kept', 'x'.repeat(10_000));
  const { size } = statSync(path);
  writer.put('small', 'y');
  expect(statSync(path).size - size).toBeLessThan(50);
  reader.entries();
  for (let round = 0; round < 200; round++) writer.put('big', String(round).repeat(3000));
  expect(statSync(path).size).toBeLessThan(350_000);
  expect(reader.entries()).toEqual(writer.entries());
  expect(Object.keys(reader.entries())).toEqual(['kept', 'small', 'big']);
});

test('what the disk refused is kept, and written with the next change', () => {
  const folder = join(scratch(), 'folder');
  const path = join(folder, 'tables');
  writeFileSync(folder, 'a file, where the folder should be');
  const tables = open(path);
  tables.put('first', '1');
  expect(tables.entries()).toEqual({ first: '1' });
  rmSync(folder);
  mkdirSync(folder);
  tables.put('second', '2');
  expect(open(path).entries()).toEqual({ first: '1', second: '2' });
});
