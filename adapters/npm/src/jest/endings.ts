import { stripVTControlCharacters } from 'node:util';
import type { Ending } from '@affected/core';
import {
  failedWith,
  FOCUSED,
  lacksSnapshotUnder,
  outputOf,
  type NamedError,
} from '../hosted/endings.ts';
import type { TestError } from '../hosted/errors.ts';
import type { TestResult } from './api.ts';

const FOCUS = /\b(it|test|describe)(\.concurrent)?\.only\b|(?<![.\w])f(it|describe)[.(]/;
const LOGS_KEPT = { entries: 2000, characters: 20_000 };
const NO_SNAPSHOT = /New snapshot was not written/;
const NO_TESTS = 'Your test suite must contain at least one test.';
/** Jest puts a page of advice before a syntax error. */
const ADVICE = /^[^]*Jest encountered an unexpected token[^]*?\nDetails:\s*/;
const DIFF = /^- (Expected|Snapshot)/m;

export interface TestFile {
  file: string;
  source: string;
  root: string;
  writesSnapshots: boolean;
}

export function endingOf(result: TestResult, test: TestFile): Ending {
  const { testResults, testExecError } = result;
  const errors: NamedError[] = testResults.flatMap(
    ({ ancestorTitles, title, status, failureMessages }) =>
      (status !== 'failed' ? [] : failureMessages.length > 0 ? failureMessages : [''])
        .slice(0, 3)
        .map((text) => ({ name: [...ancestorTitles, title].join(' > '), error: errorFrom(text) })),
  );
  if (testExecError) errors.push({ name: 'outside its tests', error: errorFrom(testExecError) });
  else if (testResults.length === 0)
    errors.push({ name: 'has no tests', error: { message: NO_TESTS } });

  // Joined whole, a flood would pass the longest string that there can be.
  const logs = (result.console ?? [])
    .slice(0, LOGS_KEPT.entries)
    .map(({ message }) => message.slice(0, LOGS_KEPT.characters))
    .join('\n');
  const output = outputOf(errors, logs, test.root);
  const real = errors.filter(
    ({ error }) => !(test.writesSnapshots && NO_SNAPSHOT.test(error.message ?? '')),
  );
  if (real.length > 0) return failedWith(real, test.file, output, test.root);
  if (errors.length > 0) return lacksSnapshotUnder('Jest', output);
  if (result.snapshot.unchecked > 0) return obsolete(result.snapshot.uncheckedKeys, test.file);
  const isFocused =
    testResults.some(({ status }) => status === 'pending') && FOCUS.test(test.source);
  return isFocused ? FOCUSED : { status: 'passed', failures: [] };
}

/** Jest exits with 1 over these. Renaming a test leaves one, so it is no news between edits. */
function obsolete(keys: string[], file: string): Ending {
  const message = `no test uses ${keys.map((key) => `"${key}"`).join(', ')}; remove it, or run Jest on the file with -u`;
  const failure = { name: 'has an obsolete snapshot', message, file, waitsForStop: true };
  return { status: 'failed', failures: [failure] };
}

/** For a file that got no result of its own. */
export function thrownEnding(name: string, thrown: unknown, file: string, root: string): Ending {
  const errors = [{ name, error: errorFrom(thrown) }];
  return failedWith(errors, file, outputOf(errors, '', root), root);
}

/** Jest reports an error as one text: its message, any diff, and its stack. */
function errorFrom(thrown: unknown): TestError {
  const { message = '', stack = '' } =
    typeof thrown === 'string' ? { stack: thrown } : (Object(thrown) as TestError);
  const whole = stripVTControlCharacters(stack.includes(message) ? stack : `${message}\n${stack}`);
  const [text = ''] = whole
    .replace(ADVICE, '')
    .replace(/^Error: /, '')
    .split(/\n\s+at .*:\d+/);
  const diffStart = text.search(DIFF);
  return {
    message: (diffStart < 0 ? text : text.slice(0, diffStart)).replace(/\n\s*\n/g, '\n'),
    diff: diffStart < 0 ? '' : text.slice(diffStart),
    stack: whole,
  };
}
