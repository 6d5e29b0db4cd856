import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Output } from '@affected/claude';
import { isOutside, isWithin, relativeTo, UserError, type Verdict } from '@affected/core';
import { renderJson, renderPlan, renderRun } from '@affected/report';
import type { Request, Selection } from '@affected/scheduler';
import { branchChanges, realPathOf } from '@affected/workspace';
import { EXIT, rootOf, type Invocation } from '../invocation.ts';

const KINDS = ['test', 'typecheck'];

export interface CheckOptions {
  base?: string;
  all?: boolean;
  cache: boolean;
  task?: string[];
  fix?: boolean;
  json?: boolean;
}

export async function run(
  files: string[],
  options: CheckOptions,
  invocation: Invocation,
): Promise<Partial<Output>> {
  const startedAt = performance.now();
  const request = requestFor(files, options, invocation);
  const engine = invocation.engine();
  if (options.fix) {
    await engine.state.sweep(request.env);
    for (const file of (await request.selection()).files) await engine.format(file, request);
  }
  const check = engine.check(request);
  invocation.hangUp.addEventListener('abort', () => check.cancel());
  if (invocation.hangUp.aborted) check.cancel();
  await check.done;
  if (check.error instanceof Error) throw check.error;

  const verdict = check.verdict();
  if (verdict.status === 'pending')
    throw new UserError('the check was stopped before it had a verdict');
  return {
    exitCode: exitCodeOf(verdict),
    stdout: options.json ? renderJson(verdict) : renderRun(verdict, performance.now() - startedAt),
  };
}

export async function plan(
  files: string[],
  options: CheckOptions,
  invocation: Invocation,
): Promise<Partial<Output>> {
  const request = requestFor(files, options, invocation);
  const verdict = await invocation.engine().plan(request);
  return {
    exitCode: exitCodeOf(verdict),
    stdout: options.json ? renderJson(verdict) : renderPlan(verdict),
  };
}

function exitCodeOf({ status }: Verdict): number {
  return status === 'pending' ? EXIT.passed : EXIT[status];
}

function requestFor(typed: string[], options: CheckOptions, invocation: Invocation): Request {
  const root = rootOf(invocation);
  const { caller, cwd } = invocation;
  const unknownKind = options.task?.find((kind) => !KINDS.includes(kind));
  if (unknownKind !== undefined)
    throw new UserError(
      `-t: there are no tasks of the kind "${unknownKind}"; try ${KINDS.join(' or ')}`,
    );

  const notes: string[] = [];
  const paths = typed.map((path) => {
    // A summary's rerun command names files from the root, wherever it is pasted.
    const absolute = [resolve(cwd, path), resolve(root, path)].find((candidate) =>
      existsSync(candidate),
    );
    const relative = relativeTo(root, realPathOf(absolute ?? resolve(cwd, path)));
    if (isOutside(relative)) throw new UserError(`${path} is outside ${root}`);
    // More likely a mistyped command than a deleted file.
    if (!absolute && !/[./]/.test(path))
      throw new UserError(
        `"${path}" is no command and no file; see \`affected --help\`, or write ./${path} for a deleted file`,
      );
    if (!absolute) notes.push(`${path} does not exist, so it counts as deleted.`);
    return relative;
  });

  const selection = async (): Promise<Selection> => {
    const { tree, disk } = invocation.engine().state;
    const files = paths.flatMap((path) =>
      disk.typeOf(path) === 'folder'
        ? [...tree.files].filter((file) => isWithin(path, file))
        : [path],
    );
    const named = { files, notes, reuse: options.cache ? 'passes' : 'none' } as const;
    if (options.all) return { ...named, all: true };
    if (paths.length > 0 && options.base === undefined) return named;
    const changes = await branchChanges(root, caller.env, options.base);
    if ('unknown' in changes)
      return { ...named, all: true, notes: [...notes, `Checking everything: ${changes.unknown}.`] };
    const isProjectFile = (path: string): boolean =>
      tree.files.has(path) || disk.typeOf(path) === 'absent';
    return {
      ...named,
      files: [...new Set([...files, ...changes.files.filter(isProjectFile)])],
      stale: 'any',
    };
  };
  return { ...caller, selection, kinds: options.task };
}
