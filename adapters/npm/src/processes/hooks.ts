// Hooks for `module.registerHooks`.
import { stripTypeScriptTypes, type LoadHookSync, type ResolveHookSync } from 'node:module';
import { missingFileIn } from '@affected/process/recorder/requires';
import { isInstalled } from '../source.ts';
import { report } from './report.ts';

/** Marks the URL of a module that is to be reported, and not run. */
export const CAPTURE = '?affected-capture';

export function reportCompiled(code: string, format: unknown): void {
  const isTypeScript = String(format).endsWith('typescript');
  report({ type: 'compiled', code: isTypeScript ? stripTypeScriptTypes(code) : code });
}

export const load: LoadHookSync = (url, context, next) => {
  if (!url.endsWith(CAPTURE)) return next(url, context);
  const { source, format } = next(url.slice(0, -CAPTURE.length), context);
  reportCompiled(typeof source === 'string' ? source : new TextDecoder().decode(source), format);
  return { format: 'module', source: '' };
};

/** Node.js resolves an `import` in native code, so only a hook sees one that finds nothing. */
export const resolve: ResolveHookSync = (specifier, context, next) => {
  const importer = context.parentURL;
  try {
    const found = next(specifier, context);
    if (found.url.startsWith('file:') && !isInstalled(found.url))
      report({ type: 'import', url: found.url });
    return found;
  } catch (error) {
    // An installed tool loads the project's files by their full paths.
    if (!isInstalled(importer ?? '') || /^(file:|\/)/.test(specifier))
      report({ type: 'miss', specifier, importer, entry: missingFileIn(error) });
    throw error;
  }
};
