import { join } from 'node:path';
import type { Output } from '@affected/claude';
import { messageOf } from '@affected/core';
import { count, describeUnverified, listSome } from '@affected/report';
import { rootOf, type Invocation } from '../invocation.ts';
import { run } from './check.ts';
import { init } from './init.ts';

export interface SetUpOptions {
  local?: boolean;
  user?: boolean;
  remove?: boolean;
  json?: boolean;
}

/** `affected init`, with what it shows of the project and its first run. */
export async function setUp(
  { local, user, remove = false, json = false }: SetUpOptions,
  invocation: Invocation,
): Promise<Partial<Output>> {
  const exitCode = await init(
    { scope: user ? 'user' : local ? 'local' : 'project', remove, json },
    {
      root: rootOf(invocation),
      env: process.env,
      bin: join(import.meta.dirname, 'affected.cjs'),
      findings: () => findings(invocation).catch((error: unknown) => [messageOf(error)]),
      firstRun: async () => {
        const { stdout = '', exitCode = 0 } = await run([], { all: true, cache: true }, invocation);
        process.stdout.write(stdout);
        return exitCode;
      },
    },
  );
  return { exitCode };
}

async function findings(invocation: Invocation): Promise<string[]> {
  const engine = invocation.engine();
  const { caller } = invocation;
  const { tasks } = await engine.plan({
    ...caller,
    selection: () => Promise.resolve({ files: [], all: true, reuse: 'none' }),
  });
  const project = await engine.project(caller);
  const names = project.modules
    .filter(({ isWorkspaceRoot }) => !isWorkspaceRoot)
    .map(({ name }) => name);
  const runners = [...new Set(project.suites.flatMap(({ runner }) => runner ?? []))];
  const runnable = tasks.filter(({ status }) => status === 'pending');
  return [
    names.length > 0 ? `${count(names.length, 'module')}: ${listSome(names, 5)}` : 'no modules',
    runnable.length > 0
      ? `${count(runnable.length, 'test task')}, run by ${runners.join(', ')}`
      : 'no tests that can be run',
    ...describeUnverified(tasks).map((line) => `not verified: ${line}`),
    `formatter: ${engine.formatterNames(project).join(', ') || 'none'}`,
  ];
}
