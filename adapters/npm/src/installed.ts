import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { digest, digestOf, isOutside, relativeTo, type WorkspaceView } from '@affected/core';
import * as z from 'zod';
import { buildGraphOf } from './builds/graph.ts';
import { parseManifest, runtimeDependenciesOf } from './manifest.ts';
import { installStateOf, type Package, type Packages } from './packages.ts';
import { isInstalled } from './source.ts';
import type { Workspace } from './workspace.ts';

const noteSchema = z.object({ state: z.string(), digests: z.record(z.string(), z.string()) });
const installs = new WeakMap<Packages, Install>();

/**
 * A digest of the installed packages that a package's tests and build could load: those that it, its
 * dependencies and its root declare or import, and theirs. An install that changes none of them keeps it.
 */
export function installedFor(workspace: Workspace, pkg: Package): string {
  const { view, packages } = workspace;
  const state = installStateOf(view, packages);
  const known = installs.get(packages);
  const install = known?.state === state ? known : new Install(view, state);
  installs.set(packages, install);
  return install.digestFor(workspace, pkg);
}

interface Installed {
  /** Its place and manifest. The place holds pnpm's record of peers and patches. */
  id: string;
  /** The real folders of its dependencies. */
  dependencies: string[];
}

/** What is in `node_modules`, until the package manager changes it. */
class Install {
  readonly state: string;
  readonly #root: string;
  readonly #digests: Record<string, string>;
  readonly #installed = new Map<string, Installed>();
  readonly #byGraph = new WeakMap<object, Map<Package, string>>();
  #isSaving = false;

  constructor({ root, notes }: WorkspaceView, state: string) {
    const note = notes.read(`installed ${root}`, noteSchema);
    this.state = state;
    this.#root = root;
    this.#digests = note?.state === state ? note.digests : {};
  }

  digestFor(workspace: Workspace, pkg: Package): string {
    const graph = buildGraphOf(workspace);
    const known = this.#byGraph.get(graph) ?? new Map<Package, string>();
    this.#byGraph.set(graph, known);
    let found = known.get(pkg);
    if (found === undefined) {
      const closure = [...graph.closureOf(workspace.packages.around(pkg.module.dir))];
      const isOpen = closure.some((one) => graph.edgesOf(one).reachesAnywhere);
      const digests = (isOpen ? workspace.packages.all : closure).map((one) =>
        this.#own(workspace.view, one, graph.edgesOf(one).undeclared),
      );
      found = digestOf(digests.sort());
      known.set(pkg, found);
    }
    return found;
  }

  #own(view: WorkspaceView, { module, manifest }: Package, undeclared: Set<string>): string {
    const key = [module.dir, ...undeclared].join(' ');
    const known = this.#digests[key];
    if (known !== undefined) return known;
    const names = [
      ...runtimeDependenciesOf(manifest),
      ...Object.keys(manifest.devDependencies),
      ...undeclared,
    ];
    const direct = names.map((name) => find(join(this.#root, module.dir), name));
    const dirs = new Set(direct.filter((dir) => dir !== undefined));
    for (const dir of dirs) for (const other of this.#read(dir).dependencies) dirs.add(other);
    const order = new Map([...dirs].map((dir, index) => [dir, index]));
    const found = digestOf([
      direct.map((dir) => dir && this.#read(dir).id),
      // With its edges, since one can be re-pointed at a version that was there already.
      [...dirs]
        .map((dir) => this.#read(dir))
        .map(({ id, dependencies }) => [id, dependencies.map((dir) => order.get(dir))]),
    ]);
    this.#digests[key] = found;
    this.#saveSoon(view);
    return found;
  }

  #saveSoon({ notes }: WorkspaceView): void {
    if (this.#isSaving) return;
    this.#isSaving = true;
    queueMicrotask(() => {
      this.#isSaving = false;
      notes.write(`installed ${this.#root}`, { state: this.state, digests: this.#digests });
    });
  }

  #read(dir: string): Installed {
    return this.#installed.getOrInsertComputed(dir, () => readInstalled(this.#root, dir));
  }
}

function readInstalled(root: string, dir: string): Installed {
  const path = relativeTo(root, dir);
  const place = isOutside(path) ? dir : path;
  // A member of the workspace counts by its own files.
  if (!isOutside(path) && !isInstalled(path)) return { id: place, dependencies: [] };
  try {
    const text = new TextDecoder().decode(readFileSync(join(dir, 'package.json')));
    const names = runtimeDependenciesOf(parseManifest(path, text));
    return {
      id: `${place} ${digest(text)}`,
      dependencies: names.flatMap((name) => find(dir, name) ?? []),
    };
  } catch {
    // Whatever loads a broken package reports it.
    return { id: place, dependencies: [] };
  }
}

/** The real folder in which Node.js would find a package. */
function find(from: string, name: string): string | undefined {
  const dir = join(from, 'node_modules', name);
  if (!existsSync(dir)) return dirname(from) === from ? undefined : find(dirname(from), name);
  return realpathSync.native(dir);
}
