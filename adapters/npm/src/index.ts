import type { Adapter, Ecosystem, WorkspaceView } from '@affected/core';
import { ImportScanner } from './imports.ts';
import { PackageFinder } from './packages.ts';
import { isSource } from './source.ts';
import { suitesOf } from './suites.ts';
import { Hosts } from './vitest/hosts.ts';

/** npm, pnpm and yarn workspaces, and single packages. */
export class NpmAdapter implements Adapter {
  readonly #packages = new PackageFinder();
  readonly #scanner = new ImportScanner();
  readonly #hosts = new Hosts();

  isSource(path: string): boolean {
    return isSource(path);
  }

  async describe(view: WorkspaceView): Promise<Ecosystem> {
    const packages = this.#packages.find(view);
    const imports = this.#scanner.scan(view, packages);
    const suites = await suitesOf({ view, packages, imports, hosts: this.#hosts });
    return { modules: packages.all.map(({ module }) => module), imports, suites };
  }

  close(): Promise<void> {
    return this.#hosts.close();
  }
}
