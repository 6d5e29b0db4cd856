import type { Adapter, Ecosystem, WorkspaceView } from '@affected/core';
import type { ProjectSource } from '@affected/core/projects';
import { withBuilds } from './builds/index.ts';
import { importsIn } from './imports.ts';
import { PackageFinder } from './packages.ts';
import { isSource } from './source.ts';
import { suitesOf } from './suites.ts';
import { Hosts } from './hosted/hosts.ts';

/** npm, pnpm and yarn workspaces, and single packages. */
export class NpmAdapter implements Adapter {
  readonly #packages = new PackageFinder();
  readonly #hosts = new Hosts();
  readonly #projects: ProjectSource | undefined;

  constructor(projects?: ProjectSource) {
    this.#projects = projects;
  }

  isSource(path: string): boolean {
    return isSource(path);
  }

  async describe(view: WorkspaceView): Promise<Ecosystem> {
    const packages = this.#packages.find(view, await this.#projects?.(view));
    const imports = importsIn(view, packages);
    const workspace = { view, packages, imports, hosts: this.#hosts };
    return {
      ...withBuilds(workspace, await suitesOf(workspace)),
      typeImports: () => importsIn(view, packages, 'types'),
    };
  }

  close(): Promise<void> {
    return this.#hosts.close();
  }
}
