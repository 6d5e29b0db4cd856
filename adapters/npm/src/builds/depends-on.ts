import type { Prerequisite } from '@affected/core/projects';
import type { Package } from '../packages.ts';
import type { Build } from './build.ts';
import type { BuildGraph } from './graph.ts';

/** The nearest builds that a task runner's `dependsOn` puts before a target. */
export class DependsOn {
  readonly #graph: BuildGraph;
  /** What lies behind a dependency's target. All of its dependents share that. */
  readonly #behind = new Map<string, Build[]>();

  constructor(graph: BuildGraph) {
    this.#graph = graph;
  }

  ofBuild({ pkg, target }: Build): Build[] {
    return this.#follow(pkg, this.#listedFor(pkg, target) ?? []);
  }

  /** Without other packages' entry points: a run shows whether it loads those or, through an alias, source. */
  ofTests(pkg: Package): Build[] {
    return this.#follow(pkg, this.#listedFor(pkg, pkg.project?.test?.target ?? 'test') ?? [], pkg);
  }

  #follow(start: Package, prerequisites: Prerequisite[], tested?: Package): Build[] {
    const found = new Set<Build>();
    const visited = new Set<string>();
    const isWanted = (build: Build): boolean =>
      !tested || build.pkg === tested || this.#graph.catalog.entryBuildOf(build.pkg) !== build;
    const visit = (from: Package, { target, dirs }: Prerequisite): void => {
      const named = dirs?.flatMap((dir) => this.#graph.workspace.packages.at(dir) ?? []);
      for (const owner of named ?? this.#graph.edgesOf(from).all) {
        const id = `${owner.module.name} ${target} ${!named} ${!tested}`;
        if (visited.has(id)) continue;
        visited.add(id);
        const build = this.#graph.catalog.named(owner, target);
        const isKept = build !== undefined && isWanted(build);
        if (isKept) found.add(build);
        const listed = this.#listedFor(owner, target);
        // A dependency without the target hands it on to its own.
        const next = listed ?? (named ? [] : [{ target }]);
        if (named || this.#graph.isCyclic(owner)) for (const one of next) visit(owner, one);
        else if (!isKept || !listed)
          for (const one of this.#share(id, () => this.#follow(owner, next, tested)))
            found.add(one);
      }
    };
    for (const prerequisite of prerequisites) visit(start, prerequisite);
    return [...found];
  }

  #share(id: string, follow: () => Build[]): Build[] {
    return this.#behind.getOrInsertComputed(id, () => {
      // Task runners refuse a cycle of targets, so one is merely cut.
      this.#behind.set(id, []);
      return follow();
    });
  }

  #listedFor(pkg: Package, target: string): Prerequisite[] | undefined {
    return this.#graph.catalog.targets.get(pkg)?.[target]?.dependsOn;
  }
}
