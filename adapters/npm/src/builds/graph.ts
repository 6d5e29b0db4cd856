import { filesByFolder, isWithin, perObject } from '@affected/core';
import { installStateOf, type Package, type Packages } from '../packages.ts';
import type { Workspace } from '../workspace.ts';
import type { Build } from './build.ts';
import { Catalog } from './catalog.ts';
import { nodesOnCycles } from './cycles.ts';
import { DependsOn } from './depends-on.ts';
import { findEdges, type Edges } from './edges.ts';
import { ignoredCodeAt } from './ignored-code.ts';
import { untrackedPartOf } from './outputs.ts';

const RUNNER_CONFIG = /(^|\/)(vite|vitest|jest)\.(config|workspace)\.\w+$/;
const NAMED_IN_CONFIG = /\b(?:environment|testEnvironment|preset)['"]?\s*:\s*['"]([^'"]+)['"]/g;
const PREFIXES = ['', 'vitest-environment-', 'jest-environment-'];
const GENERATED = /generated|\b(gen|codegen|gql)\b/;

const latest = new WeakMap<Packages, { setting: string; graph: BuildGraph }>();

/** The same graph for as long as the packages, the epoch, the install and the imports are the same. */
export const buildGraphOf = perObject((workspace: Workspace): BuildGraph => {
  const { view, packages, imports } = workspace;
  const epoch = packages.all[0] ? view.contextOf(packages.all[0].module).epoch : '';
  const setting = `${epoch} ${installStateOf(view, packages)}`;
  const known = latest.get(packages);
  const earlier = known?.setting === setting ? known.graph : undefined;
  if (earlier?.workspace.imports === imports) return earlier;
  const graph = new BuildGraph(workspace, earlier?.catalog ?? new Catalog(view, packages));
  latest.set(packages, { setting, graph });
  return graph;
});

/** Which build needs which. The core follows needs on its own, so the nearest ones are enough. */
export class BuildGraph {
  readonly workspace: Workspace;
  readonly catalog: Catalog;
  readonly dependsOn: DependsOn = new DependsOn(this);
  #cyclic: Set<Package> | undefined;

  constructor(workspace: Workspace, catalog: Catalog) {
    this.workspace = workspace;
    this.catalog = catalog;
  }

  readonly edgesOf = perObject((pkg: Package): Edges =>
    findEdges(this.workspace, this.catalog.layoutOf(pkg)),
  );

  /** The packages that these could load, themselves included. It does not look past one that `isLast`. */
  closureOf(starts: readonly Package[], isLast?: (pkg: Package) => boolean): Set<Package> {
    const closure = new Set(starts.flatMap((pkg) => [pkg, ...this.edgesOf(pkg).all]));
    for (const pkg of closure)
      if (!isLast?.(pkg)) for (const other of this.edgesOf(pkg).passedOn) closure.add(other);
    return closure;
  }

  /** Their closure, up to the packages whose own build needs the rest. */
  nearestTo(starts: readonly Package[]): Package[] {
    const isLast = (pkg: Package): boolean =>
      this.catalog.entryBuildOf(pkg) !== undefined && !this.isCyclic(pkg);
    return [...this.closureOf(starts, isLast)];
  }

  /** The builds that must be up to date before this one runs. */
  readonly needsOf = perObject((build: Build): Build[] => {
    const own = this.generatorsOf(build.pkg);
    if (build.isPresumed) return own.slice(0, own.indexOf(build));
    const served = new Set(build.serves.map(({ pkg }) => pkg));
    // Test helpers often depend on what they help to test. Such a cycle says nothing of the order.
    const leadsBack = (other: Package): boolean =>
      !served.has(other) &&
      this.isCyclic(other) &&
      !this.edgesOf(build.pkg).passedOn.has(other) &&
      this.#passesOnAny(other, served);
    const upstream = this.nearestTo([...served]).filter((other) => !leadsBack(other));
    const all = [
      ...upstream.flatMap((pkg) => this.generatorsOf(pkg)),
      ...upstream.flatMap((pkg) => this.catalog.entryBuildOf(pkg) ?? []),
      ...this.dependsOn.ofBuild(build).filter(({ pkg }) => !leadsBack(pkg)),
    ];
    return [...new Set(all)].filter((other) => other !== build);
  });

  /** The builds whose output the package's runner config loads, so that no test starts without them. */
  readonly configNeedsOf = perObject((pkg: Package): Build[] => {
    const { view, packages, imports } = this.workspace;
    const loadedBy = (config: string): Package[] => [
      ...(imports.get(config) ?? []).flatMap((target) => packages.at(target) ?? []),
      ...[...(view.read(config) ?? '').matchAll(NAMED_IN_CONFIG)]
        .flatMap(([, name = '']) => PREFIXES.map((prefix) => prefix + name))
        .flatMap((name) => packages.named(name)),
    ];
    return (filesByFolder(view.files).get(pkg.module.dir) ?? [])
      .filter((file) => RUNNER_CONFIG.test(file))
      .flatMap(loadedBy)
      .flatMap((other) => (other === pkg ? [] : (this.catalog.entryBuildOf(other) ?? [])));
  });

  /** The generators whose code the package uses, in order. */
  generatorsOf(pkg: Package): Build[] {
    const { prisma, other } = this.catalog.generators.get(pkg) ?? {};
    const isUsed = other && this.generatedIn(pkg).length > 0;
    return [prisma ?? [], isUsed ? other : []].flat();
  }

  /** Where the package has ignored code that it imports or offers, and that no known build writes. */
  readonly generatedIn = perObject((pkg: Package): string[] => {
    const { view } = this.workspace;
    const { usual } = this.catalog.layoutOf(pkg);
    const places = this.ignoredCodeOf(pkg)
      .filter((path) => !this.catalog.producerOf(path) && !usual.some((dir) => isWithin(dir, path)))
      .filter((path) => view.exists(path) || GENERATED.test(path.slice(pkg.module.dir.length - 1)))
      .map((path) => untrackedPartOf(view, path) ?? path);
    return [...new Set(places)];
  });

  /** The package's scripts that it imports or offers and that git ignores, whether or not they exist. */
  readonly ignoredCodeOf = perObject((pkg: Package): string[] => {
    const { view, packages, imports } = this.workspace;
    const { files, entries } = this.catalog.layoutOf(pkg);
    return [...new Set([...entries, ...files.flatMap((file) => imports.get(file) ?? [])])]
      .flatMap((target) => ignoredCodeAt(view, target))
      .filter((path) => packages.ownerOf(path) === pkg);
  });

  /** These files with all that they import, directly or not. */
  importedFrom(entries: readonly string[]): string[] {
    const files = new Set(entries);
    for (const file of files)
      for (const target of this.workspace.imports.get(file) ?? []) files.add(target);
    return [...files];
  }

  /** The core cuts a cycle anywhere, so no build on one can stand for the others. */
  isCyclic(pkg: Package): boolean {
    this.#cyclic ??= nodesOnCycles(this.workspace.packages.all, (one) => {
      const build = this.catalog.buildOf(one);
      const builtWith = build?.pkg === one ? build.serves.map((layout) => layout.pkg) : build?.pkg;
      return [...this.edgesOf(one).all, builtWith ?? []].flat();
    });
    return this.#cyclic.has(pkg);
  }

  #passesOnAny(pkg: Package, wanted: ReadonlySet<Package>): boolean {
    const closure = new Set([pkg]);
    for (const one of closure) {
      if (wanted.has(one)) return true;
      for (const other of this.edgesOf(one).passedOn) if (this.isCyclic(other)) closure.add(other);
    }
    return false;
  }
}
