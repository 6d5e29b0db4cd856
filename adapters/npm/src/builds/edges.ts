import { ANYWHERE } from '@affected/core';
import { INSTALLED } from '../imports.ts';
import type { Package, Packages } from '../packages.ts';
import { isTestFile } from '../source.ts';
import type { Workspace } from '../workspace.ts';
import type { Layout } from './outputs.ts';
import { referencesOf } from './tsconfig.ts';

/** What a package declares and imports. */
export interface Edges {
  /** What its code loads wherever it runs. */
  passedOn: Set<Package>;
  /** That, and what its own tests and tools load. */
  all: Set<Package>;
  /** The installed packages that it imports without declaring them. */
  undeclared: Set<string>;
  /** One of its imports could not be placed. */
  reachesAnywhere: boolean;
}

export function findEdges(
  { view, packages, imports }: Workspace,
  { pkg, files, tsconfigFiles }: Layout,
): Edges {
  const edges: Edges = {
    passedOn: new Set(declaredBy(packages, pkg, 'passed on')),
    all: new Set(declaredBy(packages, pkg)),
    undeclared: new Set(),
    reachesAnywhere: false,
  };
  const add = (file: string, target: string): void => {
    if (target.startsWith(INSTALLED)) edges.undeclared.add(target.slice(INSTALLED.length));
    edges.reachesAnywhere ||= target === ANYWHERE;
    const owner = target === ANYWHERE ? undefined : packages.ownerOf(target);
    if (!owner || owner === pkg || owner.module.isWorkspaceRoot) return;
    edges.all.add(owner);
    if (!isTestFile(file)) edges.passedOn.add(owner);
  };
  for (const file of files) for (const target of imports.get(file) ?? []) add(file, target);
  for (const file of tsconfigFiles) for (const other of referencesOf(view, file)) add(file, other);
  return edges;
}

function declaredBy(
  packages: Packages,
  { module }: Package,
  wanted: 'all' | 'passed on' = 'all',
): Package[] {
  return module.dependencies
    .filter(({ testOnly }) => wanted === 'all' || !testOnly)
    .flatMap(({ to }) => packages.ofModule(to) ?? [])
    .filter((other) => !other.module.isWorkspaceRoot);
}
