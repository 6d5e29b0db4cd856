import { childOf, lineageOf, nameOf, parentOf, stemOf, type Input } from '@affected/core';
import { packageNameOf } from '../../source.ts';

/** What could take over an import that led to this file: `foo.js` from `foo.ts`, or either from `foo/index.ts`. */
export function rivalsOf(file: string): Input[] {
  const stem = stemOf(file);
  return nameOf(stem) === 'index' ? [`stem:${stem}`, `stem:${parentOf(file)}`] : [`stem:${stem}`];
}

/** What could satisfy an import of this path, which found nothing. */
export function candidatesFor(path: string): Input[] {
  return [path, stemOf(path), childOf(path, 'index')].map((stem): Input => `stem:${stem}`);
}

/** The manifests that could make a package's import work, which found nothing. */
export function manifestsFor(specifier: string, importer: string): Input[] {
  const manifest = `node_modules/${packageNameOf(specifier)}/package.json`;
  return lineageOf(parentOf(importer)).map((dir): Input => `file:${childOf(dir, manifest)}`);
}

export function withoutQuery(id: string): string {
  return id.replace(/\?.*$/s, '');
}
