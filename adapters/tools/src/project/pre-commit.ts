import { attempt, perFile, type WorkspaceView } from '@affected/core';
import { parse } from 'yaml';
import { at } from './data.ts';

const CONFIG = '.pre-commit-config.yaml';

interface Hook {
  id: string;
  takes(file: string): boolean;
}

const hooksIn = perFile((text): Hook[] => {
  const config: unknown = attempt(() => parse(text) as unknown);
  const listed = (owner: unknown, key: string): unknown[] => [at(owner, key) ?? []].flat();
  return listed(config, 'repos')
    .flatMap((repo) => listed(repo, 'hooks'))
    .map((hook) => {
      const patterns = (key: string): RegExp[] =>
        [config, hook].flatMap((owner) => expressionOf(at(owner, key)) ?? []);
      const [wanted, excluded] = [patterns('files'), patterns('exclude')];
      return {
        id: String(at(hook, 'id')),
        takes: (file) =>
          wanted.every((one) => one.test(file)) && !excluded.some((one) => one.test(file)),
      };
    });
});

/** The project's pre-commit hooks whose id matches. */
export function hooksNamed(view: WorkspaceView, id: RegExp): Hook[] {
  return hooksIn(view, CONFIG).filter((hook) => id.test(hook.id));
}

/** Where a tool runs as hooks, a file that none of them takes is left out. */
export function isLeftOutBy(hooks: readonly Hook[], file: string): boolean {
  return hooks.length > 0 && !hooks.some((hook) => hook.takes(file));
}

/** Python's expressions are nearly JavaScript's, but for the verbose form. */
function expressionOf(pattern: unknown): RegExp | undefined {
  if (typeof pattern !== 'string' || pattern === '') return undefined;
  const source = pattern.includes('(?x)')
    ? pattern.replace(/(\\.)|\(\?x\)|#.*|\s/g, '$1')
    : pattern;
  return attempt(() => new RegExp(source));
}
