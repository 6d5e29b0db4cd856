import type { WorkspaceView } from '@affected/core';
import * as z from 'zod';

const lessonsSchema = z.object({
  /** Library modules to import ahead, in order, and packages that must never be. */
  preloads: z.array(z.string()),
  neverPreload: z.array(z.string()),
  /** The preloaded submodules that the project's own code imports. */
  askedFor: z.array(z.string()),
  /** Goes up when what parents have preloaded is no longer to be trusted. */
  era: z.number(),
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
  readonly #isImported: (name: string) => boolean;
  era: number;
  #saved: string;

  constructor(view: WorkspaceView, dir: string, isImported: (name: string) => boolean) {
    this.#view = view;
    this.#key = `pytest ${dir}`;
    const stored = view.notes.read(this.#key, lessonsSchema);
    this.#preloads = new Set(stored?.preloads);
    this.#neverPreload = new Set(stored?.neverPreload);
    this.standsAlone = new Map(Object.entries(stored?.standsAlone ?? {}));
    this.#isImported = isImported;
    this.era = stored?.era ?? 0;
    this.#saved = JSON.stringify(stored);
    // Preloaded, `xml.dom.minidom` would be there for code that no longer imports it.
    if (stored?.askedFor.some((name) => !isImported(name))) this.forgetPreloads();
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
    this.era += 1;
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
      askedFor: [...this.#preloads].filter((name) => name.includes('.') && this.#isImported(name)),
      era: this.era,
      standsAlone: Object.fromEntries(this.standsAlone),
    };
  }
}

export function packageOf(module: string): string {
  return module.replace(/\..*/, '');
}
