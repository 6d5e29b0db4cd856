import { childOf, lineageOf, parentOf, perFile, type WorkspaceView } from '@affected/core';
import ignore from 'ignore';
import { isInstalled, SCRIPT } from '../source.ts';

const ENDINGS = ['', '.js', '.ts', '.tsx', '/index.js', '/index.ts'];
/** Frameworks fill folders such as `.svelte-kit` whenever they start. */
export const HIDDEN = /(^|\/)\./;

const rulesIn = perFile((text) => ignore({ allowRelativePaths: true }).add(text));

/** The scripts that an import's target may stand for and that git ignores, whether or not they exist. */
export function ignoredCodeAt(view: WorkspaceView, target: string): string[] {
  if (view.files.has(target) || isInstalled(target) || HIDDEN.test(target)) return [];
  return ENDINGS.map((ending) => target + ending).filter(
    (path) => SCRIPT.test(path) && isIgnored(view, path),
  );
}

function isIgnored(view: WorkspaceView, path: string): boolean {
  return lineageOf(parentOf(path)).some((dir) => {
    const file = childOf(dir, '.gitignore');
    return view.files.has(file) && rulesIn(view, file).ignores(path.slice(childOf(dir, '').length));
  });
}
