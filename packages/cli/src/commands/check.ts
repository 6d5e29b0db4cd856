import type { Output } from '@affected/claude';
import { statusOf, UserError, type Verdict } from '@affected/core';
import {
  paletteOf,
  renderAnnotations,
  renderJson,
  renderJunit,
  renderPlan,
  renderRun,
} from '@affected/report';
import { isStdout, outputFile } from '../files.ts';
import { exitCodeOf, type Invocation } from '../invocation.ts';
import { verify, type VerifyOptions } from '../verify.ts';
import { formatTasks } from './formatting.ts';
import { requestFor, type SelectOptions } from './selection.ts';

export type CheckOptions = SelectOptions & VerifyOptions & { junit?: string };

export async function run(
  paths: string[],
  options: CheckOptions,
  invocation: Invocation,
): Promise<Partial<Output>> {
  const startedAt = performance.now();
  const printsXml = isStdout(options.junit);
  if (printsXml && options.json) throw new UserError('--junit and --json cannot share stdout');
  const writeJunit =
    options.junit === undefined ? undefined : outputFile('--junit', options.junit, invocation);
  const { report } = await verify(
    await requestFor(paths, options, invocation),
    { ...options, quiet: options.json || printsXml },
    invocation,
  );
  writeJunit?.(renderJunit(report));

  const exitCode = exitCodeOf(report);
  const annotations =
    invocation.caller.env.GITHUB_ACTIONS === 'true' ? renderAnnotations(report) : '';
  // GitHub reads both streams, and JSON or XML must have stdout to itself.
  if (options.json) return { exitCode, stdout: renderJson(report), stderr: annotations };
  const text = renderRun(
    report,
    performance.now() - startedAt,
    paletteOf(invocation.screen.colour),
  );
  return { exitCode, [printsXml ? 'stderr' : 'stdout']: annotations + text };
}

export async function plan(
  paths: string[],
  options: SelectOptions,
  invocation: Invocation,
): Promise<Partial<Output>> {
  const request = await requestFor(paths, options, invocation);
  const engine = invocation.engine();
  let edited: string[] = [];
  // Asked for together, the two share one sweep.
  const [project, planned] = await Promise.all([
    engine.project(request),
    engine.plan({ ...request, selection: async () => ({ edited } = await request.selection()) }),
  ]);
  const tasks = [...planned.tasks, ...formatTasks(edited, request, engine, project)];
  const verdict: Verdict = { ...planned, status: statusOf(tasks), tasks };
  return {
    exitCode: exitCodeOf(verdict),
    stdout: options.json
      ? renderJson(verdict)
      : renderPlan(verdict, paletteOf(invocation.screen.colour)),
  };
}
