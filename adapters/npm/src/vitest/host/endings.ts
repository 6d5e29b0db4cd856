import { relativeTo, unverified, type Ending } from '@affected/core';
import type { TestModule } from 'vitest/node';
import { describeError, failureOf, type TestError } from './errors.ts';

const FAILURES_KEPT = 500;
const OUTPUT_KEPT = 200_000;
/** Vitest raises this only because we forbid it to write snapshots; a plain run outside CI does not. */
const OBSOLETE_SNAPSHOTS = /^Obsolete snapshots found/;
const FOCUSED = /Unexpected \.only modifier/;
const SNAPSHOT_MISMATCH = /^Snapshot `.*` mismatched/s;

export interface NamedError {
  name: string;
  error: TestError;
}

export function errorsIn(module: TestModule): NamedError[] {
  const named = (name: string, errors: readonly TestError[]): NamedError[] =>
    errors.map((error) => ({ name, error }));
  const failedTests = [...module.children.allTests('failed')];
  return [
    ...named(
      module.children.size === 0 ? 'cannot be loaded' : 'outside its tests',
      module.errors(),
    ),
    ...[...module.children.allSuites()].flatMap((suite) => named(suite.fullName, suite.errors())),
    ...failedTests.flatMap((test) =>
      named(test.fullName, test.result().errors?.slice(0, 3) ?? [{}]),
    ),
  ];
}

/** How a test file ended, under every project that holds it. */
export function endingOf(
  path: string,
  modules: readonly TestModule[],
  strays: readonly NamedError[],
  logs: string,
  root: string,
): Ending {
  const file = relativeTo(root, path);
  const isCi = Boolean(process.env.CI);
  const raised = [...modules.flatMap(errorsIn), ...strays];
  const errors = raised.filter(
    ({ error }) => isCi || !OBSOLETE_SNAPSHOTS.test(error.message ?? ''),
  );
  const output = [
    ...errors.map(({ name, error }) => `${name}\n${describeError(error, root).full}\n`),
    logs && `Console:\n${logs}`,
  ]
    .join('\n')
    .slice(0, OUTPUT_KEPT);

  const real = errors.filter(({ error }) => !isFocus(error) && (isCi || !lacksSnapshot(error)));
  if (real.length > 0) {
    const failures = real.map(({ name, error }) => failureOf(name, error, file, root));
    const distinct = new Map(
      failures.map((failure) => [`${failure.name}\n${failure.message}`, failure]),
    );
    return { status: 'failed', failures: [...distinct.values()].slice(0, FAILURES_KEPT), output };
  }
  if (errors.some(({ error }) => isFocus(error)))
    return unverified('uses .only, so not all of its tests can run');
  if (errors.length > 0)
    return unverified(
      'has a snapshot that is not stored yet; run Vitest on it once to write it',
      output,
    );

  const isCutShort =
    modules.some((module) => [...module.children.allTests('pending')].length > 0) ||
    (raised.length === 0 && modules.some((module) => module.state() === 'failed'));
  return isCutShort
    ? unverified('did not run to its end', output)
    : { status: 'passed', failures: [] };
}

function isFocus({ message = '' }: TestError): boolean {
  return FOCUSED.test(message);
}

function lacksSnapshot({ message = '', expected }: TestError): boolean {
  return SNAPSHOT_MISMATCH.test(message) && (expected === undefined || expected === 'undefined');
}
