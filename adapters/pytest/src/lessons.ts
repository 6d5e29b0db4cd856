import type { WorkspaceView } from '@affected/core';
import * as z from 'zod';

const lessonsSchema = z.object({
  /** Library modules to import ahead, in order, and packages that must never be. */
  preloads: z.array(z.string()),
  neverPreload: z.array(z.string()),
  /** Per test file, whether it is known to give the plain run's result in a process of its own. */
  standsAlone: z.record(z.string(), z.boolean()),
});

/** What earlier runs of a project have shown about how to run it. Losing it costs only time. */
export class Lessons {
  readonly #view: WorkspaceView;
  readonly #key: string;
  readonly #preloads: Set<string>;
  readonly #neverPreload: Set<string>;
  readonly standsAlone: Map<string, boolean>;
  #saved: string;

  constructor(view: WorkspaceView, dir: string) {
    this.#view = view;
    this.#key = `pytest ${dir}`;
    const stored = view.notes.read(this.#key, lessonsSchema);
    this.#preloads = new Set(stored?.preloads);
    this.#neverPreload = new Set(stored?.neverPreload);
    this.standsAlone = new Map(Object.entries(stored?.standsAlone ?? {}));
    this.#saved = JSON.stringify(this.#data);
  }

  get preloads(): string[] {
    return [...this.#preloads].filter((name) => !this.#neverPreload.has(packageOf(name)));
  }

  imported(names: readonly string[]): void {
    for (const name of names) this.#preloads.add(name);
  }

  /** Others may import it in turn, so all are learned anew. */
  neverPreload(library: string): void {
    this.#neverPreload.add(library);
    this.#preloads.clear();
    this.save();
  }

  forgetPreloads(): void {
    this.#preloads.clear();
    this.save();
  }

  save(): void {
    const text = JSON.stringify(this.#data);
    if (text !== this.#saved) this.#view.notes.write(this.#key, this.#data);
    this.#saved = text;
  }

  get #data(): z.infer<typeof lessonsSchema> {
    return {
      preloads: [...this.#preloads],
      neverPreload: [...this.#neverPreload],
      standsAlone: Object.fromEntries(this.standsAlone),
    };
  }
}

export function packageOf(module: string): string {
  return module.replace(/\..*/, '');
}
