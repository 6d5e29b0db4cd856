// Module hooks, which serve both in the thread of `module.register` and under `module.registerHooks`.
import Module, {
  type LoadFnOutput,
  type ResolveFnOutput,
  type ResolveHookContext,
} from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { missingFileIn } from '@affected/process/recorder/requires';
import { isInstalled } from '../source.ts';
import { destination, report } from './report.ts';

export type Answer = ResolveFnOutput | Promise<ResolveFnOutput>;

/** Marks the URL of a module that is to be reported, and not run. */
export const CAPTURE = '?affected-capture';

const { registerHooks, stripTypeScriptTypes } = Module as {
  registerHooks?: (hooks: object) => void;
  stripTypeScriptTypes?: (code: string) => string;
};

export const HAS_HOOKS_IN_THREAD = registerHooks !== undefined;

export function addHooks(hooks: { resolve: typeof resolve } | { load: typeof load }): void {
  if (registerHooks) registerHooks(hooks);
  else
    Module.register(pathToFileURL(join(import.meta.dirname, 'node-hooks.js')), {
      data: destination.fd,
    });
}

export function initialize(fd: number): void {
  destination.fd = fd;
}

export function reportCompiled(code: string, format: unknown): void {
  const isTypeScript = String(format).endsWith('typescript');
  report({ type: 'compiled', code: isTypeScript ? (stripTypeScriptTypes?.(code) ?? '') : code });
}

export function load(
  url: string,
  context: object,
  next: (url: string, context: object) => LoadFnOutput | Promise<LoadFnOutput>,
): LoadFnOutput | Promise<LoadFnOutput> {
  if (!url.endsWith(CAPTURE)) return next(url, context);
  const emptied = ({ source, format }: LoadFnOutput): LoadFnOutput => {
    reportCompiled(typeof source === 'string' ? source : new TextDecoder().decode(source), format);
    return { format: 'module', source: '' };
  };
  const loaded = next(url.slice(0, -CAPTURE.length), context);
  return loaded instanceof Promise ? loaded.then(emptied) : emptied(loaded);
}

/** Node.js resolves an `import` in native code, so only a hook sees one that finds nothing. */
export function resolve<Context extends Pick<ResolveHookContext, 'parentURL'>>(
  specifier: string,
  context: Context,
  next: (specifier: string, context: Context) => Answer,
): Answer {
  const importer = context.parentURL;
  const found = (result: ResolveFnOutput): ResolveFnOutput => {
    if (result.url.startsWith('file:') && !isInstalled(result.url))
      report({ type: 'import', url: result.url });
    return result;
  };
  const missed = (error: unknown): never => {
    // An installed tool loads the project's files by their full paths.
    if (!isInstalled(importer ?? '') || /^(file:|\/)/.test(specifier))
      report({ type: 'miss', specifier, importer, entry: missingFileIn(error) });
    throw error;
  };
  try {
    const answer = next(specifier, context);
    return answer instanceof Promise ? answer.then(found, missed) : found(answer);
  } catch (error) {
    return missed(error);
  }
}
