import { newFindings } from '@affected/claude/blame/findings';
import { outputOf } from '@affected/claude/protocol';
import type { Failure, TaskResult } from '@affected/core';
import { afterChangesTo, failuresIn, identityOf, summarize } from '@affected/report';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { blocked } from '../support/answers.ts';
import { ROUND, SHOP, TOTAL_TEST } from '../support/projects.ts';
import { Repo } from '../support/repo.ts';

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

test('a summary has at most 2,000 characters, a cause, and the way to the rest', async () => {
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
  await fc.assert(property, { seed: 1, numRuns: 300 });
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

function failed(kind: string, ...failures: Failure[]): TaskResult {
  return { kind, module: 'm', status: 'failed', cached: false, reason: '', failures };
}

test('each kind of task has its own words, and a build comes first', () => {
  const whole = { name: '', message: 'exited with code 1' };
  const finding = { name: 'TS2322', message: 'wrong type', file: 'a.ts', line: 3 };
  const summaryOf = (...tasks: TaskResult[]): string =>
    summarize(failuresIn(tasks), { when: 'now', files: [], firstRuns: [] });
  expect(summaryOf(failed('docs', whole))).toMatch(/^1 "docs" task fails now/);
  expect(
    summaryOf(failed('test', whole), failed('build', { name: '', message: 'no tsc' }, finding)),
  ).toMatch(/^1 test and 1 build fail now\n\nm\n {2}no tsc/);
  expect(
    summaryOf(failed('test', whole), failed('typecheck', finding, { ...finding, line: 9 })),
  ).toMatch(/^1 failing test and 2 type errors now[^]*The same in 1 more place: a.ts:9/);
});

test.each([
  ['assert <Cart object at 0x7f3a2b10> is None', '7f3a2b10', '7e11c0d0', true],
  ["no file '/tmp/shop-a1B2/out.json'", 'a1B2', 'Zz90', true],
  ['expected 2027-01-02T15:04:05.123Z to be null', '05.123', '09.871', true],
  ['expected 0x10 to be 0x20', '0x10', '0x11', false],
])('%j with %j as %j is the same failure: %j', (message, from, to, isSame) => {
  const runs = [message, message.replace(from, to)].map((one) => ({ name: '', message: one }));
  expect(new Set(failuresIn([failed('test', ...runs)]).map(identityOf)).size === 1).toBe(isSame);
});

test('findings are new by their number, wherever the old ones have moved', () => {
  const at = (line: number, file = 'a.ts'): Failure => ({
    name: 'no-var',
    message: 'var',
    file,
    line,
  });
  const before = [{ ...at(1), quote: 'var old;' }];
  const linesOf = (text: string, ...now: Failure[]): unknown[] =>
    newFindings(failuresIn([failed('lint', ...now)]), before, () => text).map(({ line }) => line);
  expect(linesOf('\n\nvar renamed;', at(3))).toEqual([]);
  expect(linesOf('var added;\nvar old;', at(1), at(2))).toEqual([1]);
  expect(linesOf('var old;', at(1, 'b.ts'))).toEqual([1]);
});

test('H6: one break that fails 200 tests gives a short summary that names the cause', async () => {
  const repo = Repo.create({
    ...SHOP,
    [TOTAL_TEST]: `import { round } from '@shop/money';
import { expect, test } from 'vitest';
for (let n = 0; n < 200; n++) test('rounds ' + n, () => expect(round(n + 0.6)).toBe(n + 1));
`,
  });
  await repo.sessionStart();
  const causes = {
    'Math.rnd(': /Math.rnd is not a function\n +at .*round.ts:2.*\n +The same in 199 more tests/,
    'Math.floor(': /expected \+?0 to be 1.*\n +Much the same in 199 more tests/,
  };
  for (const [call, cause] of Object.entries(causes)) {
    repo.write({ [ROUND]: String(SHOP[ROUND]).replace('Math.round(', call) });
    const answer = await repo.edited(ROUND);
    expect(answer).toMatchObject(blocked(`200 tests fail after the edit to ${ROUND}`));
    expect(answer.stderr).toMatch(cause);
    expect(answer.stderr.length).toBeLessThanOrEqual(2000);
  }
});
