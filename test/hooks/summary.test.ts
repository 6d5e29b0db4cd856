import { outputOf } from '@affected/claude/protocol';
import type { TaskResult } from '@affected/core';
import { afterChangesTo, failuresIn, summarize } from '@affected/report';
import fc from 'fast-check';
import { expect, test } from 'vitest';

const text = fc
  .tuple(
    fc.string({ unit: 'grapheme', minLength: 1 }),
    fc.constantFrom('', '\n'),
    fc.constantFrom(1, 1, 10, 400),
  )
  .map(([piece, end, times]) => (piece + end).repeat(times));
const optional = fc.option(text, { nil: undefined });
const failure = fc.record({
  name: text,
  message: fc.oneof(text, fc.constant('shared')),
  file: optional,
  line: fc.nat(),
  frame: optional,
});
const task = fc
  .record({ module: text, file: optional, failures: fc.array(failure, { minLength: 1 }) })
  .map((fields): TaskResult => ({
    ...fields,
    kind: 'test',
    status: 'failed',
    cached: false,
    reason: '',
  }));

test('a summary has at most 2,000 characters, a cause, and the way to the rest', () => {
  const property = fc.property(
    fc.array(task, { minLength: 1 }),
    fc.array(text),
    fc.array(text),
    (tasks, files, firstRuns) => {
      const failures = failuresIn(tasks);
      const block = summarize(failures, { when: afterChangesTo(files), files, firstRuns });
      const { stderr } = outputOf('Stop', [{ block }]);
      expect(stderr).toBe(`${block}\n`);
      expect(stderr.length).toBeLessThanOrEqual(2000);
      expect(stderr).toContain(failures[0]?.message.split('\n')[0]?.slice(0, 20));
      expect(stderr).toMatch(/Full output: affected log\n$/);
      expect(outputOf('Stop', [{ block }, { block }, { block }]).stderr.length).toBeLessThanOrEqual(
        2000,
      );
    },
  );
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test('failures with one cause are shown once', () => {
  const tasks = ['a', 'b', 'c'].map((name): TaskResult => ({
    kind: 'test',
    module: 'm',
    file: `${name}.test.ts`,
    status: 'failed',
    cached: false,
    reason: '',
    failures: [
      { name: 'works', message: 'TypeError: no', line: 3, frame: 'round (my round.ts:9)' },
    ],
  }));
  expect(summarize(failuresIn(tasks), { when: 'now', files: ['my round.ts'], firstRuns: [] }))
    .toBe(`3 tests fail now

a.test.ts:3  works
  TypeError: no
  at round (my round.ts:9)
  The same in 2 more tests: b.test.ts, c.test.ts

Rerun: affected run 'my round.ts'    Full output: affected log`);
});
