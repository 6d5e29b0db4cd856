import { isAbsolute } from 'node:path';
import { pathInputs, relativeTo } from '@affected/core';
import { NO_RECORD, UsageBuilder, type Recorded } from '../../hosted/usage.ts';
import type { ProcessUsages } from '../../processes/usage.ts';
import { isInstalled, SCRIPT } from '../../source.ts';
import type { WorkerReport } from '../bridge.ts';
import type { Compiler } from './compiler.ts';
import { withoutQuery } from '../../hosted/inputs.ts';
import type { Toolchain } from './toolchain.ts';

/** Virtual modules that are the same in every project. Any other may be made from a crawl of its files. */
const FIXED_HELPER =
  /virtual:load-defines|plugin-vue:export-helper|@oxc-project\+runtime|@react-refresh|@vite\/env/;

export interface Source {
  report: WorkerReport;
  compiler: Compiler;
  project: string;
  /** The Vite environment, or Vitest 3's transform mode. */
  mode: string;
}

/** Joins what the workers saw with what the Vitest process did on their behalf. */
export async function usageOf(
  sources: readonly Source[],
  toolchain: Toolchain,
  processes: ProcessUsages,
): Promise<Recorded> {
  const { root } = toolchain.disk;
  const usage = new UsageBuilder(root);
  usage.inherit(toolchain);

  for (const { report, compiler, project, mode } of sources) {
    usage.add([...compiler.unplaced, ...compiler.failedFiles()]);
    for (const access of report.accesses) usage.note(access);
    processes.addChildren(usage, report.children);
    for (const { id, functions } of report.modules) {
      const path = withoutQuery(id);
      usage.add(compiler.inputsOf(id, mode));
      if (!isAbsolute(path) || path.includes('\0')) {
        if (!FIXED_HELPER.test(id)) usage.add(toolchain.surveyed);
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
      else usage.add(pathInputs('file', path, root));
    }
  }
  if (sources.length === 0) usage.blind = NO_RECORD;
  return usage.finish();
}
