import type { Adapter, Ecosystem, Module, WorkspaceView } from '@affected/core';
import { Pool } from '@affected/process';
import { Bytecode } from './bytecode.ts';
import { importsIn } from './imports.ts';
import { Lessons } from './lessons.ts';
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
  readonly #lessons = new Map<string, Lessons>();
  readonly #reached = new Set<string>();

  isSource(path: string): boolean {
    return /\.pyi?$/.test(path);
  }

  async describe(view: WorkspaceView, earlier: readonly Module[]): Promise<Ecosystem> {
    const projects = this.#finder.find(view, earlier);
    const { imports, importers } = importsIn(view, projects);
    const suites = await suitesOf({
      view,
      projects,
      importers,
      lessonsOf: (dir) => this.#lessons.getOrInsertComputed(dir, () => new Lessons(view, dir)),
      reached: this.#reached,
      parents: this.#parents,
      shapes: this.#shapes,
      bytecode: this.#bytecode,
    });
    return {
      modules: projects.all.map(({ module }) => module),
      imports,
      suites,
      beforeRun: () => this.#bytecode.dropStale(view, projects.files),
    };
  }

  async close(): Promise<void> {
    await Promise.all([this.#parents.close(), this.#shapes.close()]);
  }
}
