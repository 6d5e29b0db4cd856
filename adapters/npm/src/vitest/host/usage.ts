import { isAbsolute } from 'node:path';
import { pathInputs, relativeTo, type Input, type Usage } from '@affected/core';
import { isInstalled, SCRIPT } from '../../source.ts';
import type { WorkerReport } from '../bridge.ts';
import type { Compiler } from './compiler.ts';
import { withoutQuery } from './inputs.ts';
import type { Toolchain } from './toolchain.ts';

/** Virtual modules that are the same in every project. Any other may be made from a crawl of its files. */
const FIXED_HELPER =
  /virtual:load-defines|plugin-vue:export-helper|@oxc-project\+runtime|@react-refresh|@vite\/env/;

export interface Recorded {
  usage: Usage;
  /** The files named on its children's command lines. */
  spawned: string[];
}

export interface Source {
  report: WorkerReport;
  compiler: Compiler;
  project: string;
  /** The Vite environment, or Vitest 3's transform mode. */
  mode: string;
}

/** Joins what the workers saw with what the Vitest process did on their behalf. */
export async function usageOf(sources: readonly Source[], toolchain: Toolchain): Promise<Recorded> {
  const { root } = toolchain.disk;
  const inputs = new Set<Input>(toolchain.shared);
  const usage: Usage = {
    inputs: [],
    code: [],
    outputs: [...toolchain.outputs],
    blind: toolchain.blind,
  };
  const spawned: string[] = [];
  const add = (more: Iterable<Input>): void => {
    for (const input of more) inputs.add(input);
  };

  for (const { report, compiler, project, mode } of sources) {
    add([...compiler.unplaced, ...compiler.failedFiles()]);
    for (const access of report.accesses) {
      if (access.kind === 'env') inputs.add(`env:${access.name}`);
      else if (access.kind === 'write') usage.outputs.push(relativeTo(root, access.path));
      else if (access.kind !== 'blind') add(pathInputs(access.kind, access.path, root));
      else {
        usage.blind ??= access.why;
        const paths = (access.paths ?? []).filter((path) => SCRIPT.test(path));
        spawned.push(...paths.map((path) => relativeTo(root, path)));
        add(paths.flatMap((path) => pathInputs('file', path, root)));
      }
    }
    for (const { id, functions } of report.modules) {
      const path = withoutQuery(id);
      add(compiler.inputsOf(id, mode));
      if (!isAbsolute(path) || path.includes('\0')) {
        if (!FIXED_HELPER.test(id)) add(toolchain.surveyed);
        continue;
      }
      // Vitest reads a test file's comments for its environment, so that one counts byte for byte.
      const isCode =
        functions &&
        id === path &&
        path !== report.testFile &&
        SCRIPT.test(path) &&
        !isInstalled(path) &&
        compiler.isPlain(path, mode);
      const split = isCode && (await compiler.split(path, mode));
      if (split)
        usage.code.push({
          file: relativeTo(root, path),
          variant: JSON.stringify([project, mode]),
          parts: split.partsUsed(functions, report.sources),
        });
      else add(pathInputs('file', path, root));
    }
  }
  if (sources.length === 0) {
    usage.blind = 'ended without a record';
  }
  // A copy of all variables is one input, not one for each.
  usage.inputs = [...inputs].filter(
    (input) => !inputs.has('env:*') || !input.startsWith('env:') || input === 'env:*',
  );
  usage.code.sort((a, b) => (a.file < b.file ? -1 : 1));
  return { usage, spawned };
}
