import type { Adapter, Ecosystem, Module, WorkspaceView } from '@affected/core';
import { Pool } from '@affected/process';
import { Bytecode } from './bytecode.ts';
import { importsIn } from './imports.ts';
import type { Parent } from './parent.ts';
import { ProjectFinder } from './projects.ts';
import { Shapes } from './shapes.ts';
import { suitesOf } from './suites.ts';

/** Python projects tested with pytest. */
export class PytestAdapter implements Adapter {
  readonly #finder = new ProjectFinder();
  readonly #parents = new Pool<Parent>();
  readonly #shapes = new Shapes();
  readonly #bytecode = new Bytecode();

  isSource(path: string): boolean {
    return /\.pyi?$/.test(path);
  }

  async describe(view: WorkspaceView, earlier: readonly Module[]): Promise<Ecosystem> {
    const projects = this.#finder.find(view, earlier);
    const { imports, isImported } = importsIn(view, projects);
    const suites = await suitesOf({
      view,
      projects,
      imports,
      isImported,
      parents: this.#parents,
      shapes: this.#shapes,
      bytecode: this.#bytecode,
    });
    return { modules: projects.all.map(({ module }) => module), imports, suites };
  }

  async close(): Promise<void> {
    await Promise.all([this.#parents.close(), this.#shapes.close()]);
  }
}
