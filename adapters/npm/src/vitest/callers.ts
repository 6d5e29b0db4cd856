import { pathToFileURL } from 'node:url';
import { isInstalled } from '../source.ts';
import { RUNNER_CODE } from './bridge.ts';

const OURS = [import.meta.filename, pathToFileURL(import.meta.filename).href];

/** Whose code is on the stack, ours and Node's aside. */
export function callers(): 'project' | 'library' | 'runner' | 'node' {
  // eslint-disable-next-line @typescript-eslint/unbound-method -- it is only put back
  const { prepareStackTrace, stackTraceLimit } = Error;
  Object.assign(Error, {
    prepareStackTrace: (_: Error, sites: NodeJS.CallSite[]) => sites,
    stackTraceLimit: 40,
  });
  const sites = new Error().stack as unknown as NodeJS.CallSite[];
  Object.assign(Error, { prepareStackTrace, stackTraceLimit });

  const files = sites
    .filter((site) => !site.isAsync())
    .flatMap((site) => site.getFileName() ?? (site.isEval() ? 'evaluated' : []))
    .filter((file) => !file.startsWith('node:') && !OURS.includes(file));
  if (files.some((file) => !isInstalled(file) || file.includes('.vite-temp'))) return 'project';
  if (files.some((file) => !RUNNER_CODE.test(file))) return 'library';
  return files.length > 0 ? 'runner' : 'node';
}
