import {
  BUILD,
  childOf,
  filesByFolder,
  groupBy,
  isWithin,
  lineageOf,
  messageOf,
  parentOf,
  taskKey,
  type WorkspaceView,
} from '@affected/core';
import type { Target } from '@affected/core/projects';
import { globMatcher } from '@affected/workspace';
import type { Package, Packages } from '../packages.ts';
import { BUILD_NAMES } from '../test-script.ts';
import type { Build } from './build.ts';
import { otherGeneratorOf, prismaOf, type Generator } from './generators.ts';
import { Layout, plainOutputs } from './outputs.ts';
import { compiledByRoot, projectsRecipe, targetRecipe, type Recipe } from './recipe.ts';
import { CHECK_NAMES } from './script.ts';
import type { Tsconfig } from './tsconfig.ts';
import { turboTargetsOf } from './turbo.ts';

/** What else builds a package whose entries are output, if its root does not. */
const LAST_RESORTS = ['bundle', 'prepare', 'prepack', 'prepublishOnly', 'pretest'];
const SERVES_OR_SHIPS = /^(dev|serve|start|watch|deploy|publish|release|nx-release-publish)(:|$)/;

/** The builds that a workspace has. It lasts until a file comes or goes, or one that is not source changes. */
export class Catalog {
  readonly targets = new Map<Package, Record<string, Target>>();
  /** Why a workspace root's `turbo.json`, or one below it, cannot be read. */
  readonly troubles = new Map<string, string>();
  /** For each package that has any: Prisma, and the generator of its other ignored code. */
  readonly generators = new Map<Package, Record<'prisma' | 'other', Build | undefined>>();
  readonly #view: WorkspaceView;
  readonly #packages: Packages;
  readonly #layouts = new Map<Package, Layout>();
  readonly #builds = new Map<string, Build>();
  readonly #main = new Map<Package, Build>();
  readonly #byPath = new Map<string, Build>();
  /** By the folder in which the glob starts. */
  readonly #byGlob = new Map<string, [(path: string) => boolean, Build][]>();
  readonly #entryBuilds = new Map<Package, Build | undefined>();

  constructor(view: WorkspaceView, packages: Packages) {
    this.#view = view;
    this.#packages = packages;
    for (const pkg of packages.all) this.#layouts.set(pkg, new Layout(view, pkg));
    for (const [folder, files] of filesByFolder(view.files)) {
      const owner = packages.ownerOf(folder);
      if (owner) for (const file of files) this.layoutOf(owner).files.push(file);
    }
    for (const pkg of packages.all) {
      try {
        this.targets.set(pkg, pkg.project?.targets ?? turboTargetsOf(view, packages, pkg));
      } catch (error) {
        this.troubles.set(pkg.workspace, messageOf(error));
      }
    }
    for (const layouts of groupBy([...this.#layouts.values()], ({ pkg }) => pkg.workspace))
      this.#addWorkspace(layouts);
    this.#addPrerequisites();
    for (const layout of this.#layouts.values()) this.#addGenerators(layout);
  }

  get all(): Build[] {
    return [...this.#builds.values()];
  }

  layoutOf(pkg: Package): Layout {
    return this.#layouts.getOrInsertComputed(pkg, () => new Layout(this.#view, pkg));
  }

  /** The build that writes the package's output. */
  buildOf(pkg: Package): Build | undefined {
    return this.#main.get(pkg);
  }

  /** Its build, if others load the package through what that writes. */
  entryBuildOf(pkg: Package): Build | undefined {
    const build = this.buildOf(pkg);
    const isOutput = (entry: string): boolean => this.producerOf(entry)?.isPresumed === false;
    return this.#entryBuilds.getOrInsertComputed(pkg, () =>
      build && this.layoutOf(pkg).entries.some(isOutput) ? build : undefined,
    );
  }

  named(pkg: Package, target: string): Build | undefined {
    const main = this.buildOf(pkg);
    return main?.target === target ? main : this.#builds.get(keyOf(pkg, target));
  }

  producerOf(path: string): Build | undefined {
    const lineage = lineageOf(path);
    const plain = lineage.find((above) => this.#byPath.has(above));
    if (plain !== undefined) return this.#byPath.get(plain);
    const globs = lineage.flatMap((above) => this.#byGlob.get(above) ?? []);
    return globs.find(([matches]) => matches(path))?.[1];
  }

  #addWorkspace(layouts: Layout[]): void {
    const root = layouts.find(({ pkg }) => pkg.module.isWorkspaceRoot);
    const compiled = root && compiledByRoot(this.#view, root.pkg);
    const shares = new Map<Package | undefined, Tsconfig[]>();
    for (const config of compiled?.filter(({ file }) => this.#view.files.has(file)) ?? [])
      shares.getOrInsert(this.#packages.ownerOf(config.file), []).push(config);
    const addShare = (layout: Layout): boolean => {
      const recipe = projectsRecipe(layout.pkg, shares.get(layout.pkg));
      if (recipe) this.#add(layout.pkg, 'build', recipe, [layout]);
      return recipe !== undefined;
    };

    const wanting = layouts
      .filter((layout) => layout !== root)
      .filter((layout) => !this.#addNamed(layout.pkg, BUILD_NAMES, [layout]) && !addShare(layout))
      .filter(({ ignoredEntryDirs }) => ignoredEntryDirs.length > 0);
    if (root && !compiled && this.#addNamed(root.pkg, BUILD_NAMES, [root, ...wanting])) return;
    for (const layout of wanting) this.#addNamed(layout.pkg, LAST_RESORTS, [layout]);
    if (root) addShare(root);
  }

  /** Takes the first of these targets or scripts that the package has. */
  #addNamed(pkg: Package, names: readonly string[], serves: Layout[]): boolean {
    return names.some((name) => {
      const recipe = targetRecipe(
        this.#view,
        pkg,
        this.targets.get(pkg)?.[name] ?? { script: name },
      );
      if (recipe) this.#add(pkg, name, recipe, serves);
      return recipe !== undefined;
    });
  }

  /** Adds the other targets that a test or a build depends on, such as code generators. */
  #addPrerequisites(): void {
    const tests = [...this.targets.keys()].map(({ project }) => project?.test?.target ?? 'test');
    const reached = new Set([...tests, ...this.all.map(({ target }) => target)]);
    const wanted = new Set<string>();
    for (const name of reached) {
      const before = [...this.targets.values()].flatMap((all) => all[name]?.dependsOn ?? []);
      for (const { target } of before) {
        reached.add(target);
        if (!CHECK_NAMES.test(target) && !SERVES_OR_SHIPS.test(target)) wanted.add(target);
      }
    }
    for (const [pkg, targets] of this.targets) {
      for (const name of wanted)
        if (Object.hasOwn(targets, name) && !this.named(pkg, name)) this.#addNamed(pkg, [name], []);
    }
  }

  #addGenerators(layout: Layout): void {
    const { pkg } = layout;
    const add = (target: string, generator: Generator | undefined): Build | undefined => {
      if (!generator) return undefined;
      const { script, recipe, outputs } = generator;
      // A task runner may have declared it.
      const declared = this.#builds.get(keyOf(pkg, script));
      return (
        declared ?? Object.assign(this.#add(pkg, target, recipe, [], outputs), { isPresumed: true })
      );
    };
    const prisma = add('prisma generate', prismaOf(this.#view, layout));
    const other = add('generated code', otherGeneratorOf(this.#view, pkg));
    if (prisma ?? other) this.generators.set(pkg, { prisma, other });
  }

  #add(
    pkg: Package,
    target: string,
    recipe: Recipe,
    serves: Layout[],
    named = this.targets.get(pkg)?.[target]?.outputs ?? [],
  ): Build {
    const listed = plainOutputs(named).filter((path) => !isWithin(path, pkg.module.dir));
    const outputs = [...new Set([...listed, ...serves.flatMap(({ declared }) => declared)])];
    const produces = [...new Set([...outputs, ...serves.flatMap(({ usual }) => usual)])];
    const module = pkg.module.name;
    const file = serves.length > 0 ? undefined : fileFor(pkg, target);
    const key = taskKey({ kind: BUILD, module, file });
    const build: Build = {
      key,
      module,
      file,
      pkg,
      target,
      recipe,
      serves,
      outputs,
      produces,
      isPresumed: false,
    };
    this.#builds.set(key, build);
    for (const layout of serves) this.#main.set(layout.pkg, build);
    for (const path of produces) {
      const start = path.search(/[*{]/);
      if (start >= 0)
        this.#byGlob
          .getOrInsert(parentOf(`${path.slice(0, start)}x`), [])
          .push([globMatcher(path), build]);
      else if (listed.includes(path) || !this.#byPath.has(path)) this.#byPath.set(path, build);
    }
    return build;
  }
}

/** A module has one build. Its other targets are told apart by a file. */
function fileFor({ module }: Package, target: string): string {
  return childOf(module.dir, `#${target}`);
}

function keyOf(pkg: Package, target: string): string {
  return taskKey({ kind: BUILD, module: pkg.module.name, file: fileFor(pkg, target) });
}
