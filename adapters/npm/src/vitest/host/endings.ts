import { relativeTo, unverified, type Ending } from '@affected/core';
import type { TestModule } from 'vitest/node';
import {
  failedWith,
  FOCUSED,
  lacksSnapshotUnder,
  outputOf,
  type NamedError,
} from '../../hosted/endings.ts';
import type { TestError } from '../../hosted/errors.ts';

/** Vitest raises this only because we forbid it to write snapshots; a plain run outside CI does not. */
const OBSOLETE_SNAPSHOTS = /^Obsolete snapshots found/;
const FOCUS = /Unexpected \.only modifier/;
const SNAPSHOT_MISMATCH = /^Snapshot `.*` mismatched/s;

function errorsIn(module: TestModule): NamedError[] {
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
  const output = outputOf(errors, logs, root);

  const real = errors.filter(({ error }) => !isFocus(error) && (isCi || !lacksSnapshot(error)));
  if (real.length > 0) return failedWith(real, file, output, root);
  if (errors.some(({ error }) => isFocus(error))) return FOCUSED;
  if (errors.length > 0) return lacksSnapshotUnder('Vitest', output);

  const isCutShort =
    modules.some((module) => [...module.children.allTests('pending')].length > 0) ||
    (raised.length === 0 && modules.some((module) => module.state() === 'failed'));
  return isCutShort
    ? unverified('did not run to its end', output)
    : { status: 'passed', failures: [] };
}

function isFocus({ message = '' }: TestError): boolean {
  return FOCUS.test(message);
}

function lacksSnapshot({ message = '', expected }: TestError): boolean {
  return SNAPSHOT_MISMATCH.test(message) && (expected === undefined || expected === 'undefined');
}
