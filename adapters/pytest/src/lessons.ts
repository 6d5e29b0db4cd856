import type { WorkspaceView } from '@affected/core';
import * as z from 'zod';
import type { Importers } from './imports.ts';

const lessonsSchema = z.object({
  preloads: z.array(z.string()),
  neverPreload: z.array(z.string()),
  askedFor: z.record(z.string(), z.string()),
  era: z.number(),
  standsAlone: z.record(z.string(), z.boolean()),
  companions: z.record(z.string(), z.array(z.string())),
});

/** What earlier runs of a project have shown about how to run it. Losing it costs only time. */
export class Lessons {
  /** Per test file, whether it is known to give the plain run's result in a process of its own. */
  readonly standsAlone: Map<string, boolean>;
  /** Per test file, those that must be collected with it. */
  readonly companions: Map<string, string[]>;
  /** Goes up when what parents have preloaded is no longer to be trusted. */
  era: number;
  readonly #notes: WorkspaceView['notes'];
  readonly #key: string;
  /** Library modules to import ahead, in order, and packages that must never be. */
  readonly #preloads: Set<string>;
  readonly #neverPreload: Set<string>;
  /** The preloaded submodules that the project's own code imports, each with a file that does. */
  readonly #askedFor: Map<string, string>;
  #saved: string;

  constructor({ notes }: WorkspaceView, dir: string) {
    this.#notes = notes;
    this.#key = `pytest ${dir}`;
    const stored = notes.read(this.#key, lessonsSchema);
    this.#preloads = new Set(stored?.preloads);
    this.#neverPreload = new Set(stored?.neverPreload);
    this.#askedFor = new Map(Object.entries(stored?.askedFor ?? {}));
    this.standsAlone = new Map(Object.entries(stored?.standsAlone ?? {}));
    this.companions = new Map(Object.entries(stored?.companions ?? {}));
    this.era = stored?.era ?? 0;
    this.#saved = JSON.stringify(stored);
  }

  get preloads(): string[] {
    return [...this.#preloads].filter((name) => !this.#neverPreload.has(packageOf(name)));
  }

  imported(names: readonly string[], importers: Importers): void {
    for (const name of names) {
      const importer = !this.#preloads.has(name) && name.includes('.') && importers.of(name);
      if (importer) this.#askedFor.set(name, importer);
      this.#preloads.add(name);
    }
  }

  /** Preloaded, `xml.dom.minidom` would be there for code that no longer imports it. */
  review(importers: Importers): void {
    for (const [name, file] of this.#askedFor) {
      const importer = importers.of(name, file);
      if (importer) this.#askedFor.set(name, importer);
      else this.forgetPreloads();
    }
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
    this.#askedFor.clear();
    this.save();
  }

  save(): void {
    const data: z.infer<typeof lessonsSchema> = {
      preloads: [...this.#preloads],
      neverPreload: [...this.#neverPreload],
      askedFor: Object.fromEntries(this.#askedFor),
      era: this.era,
      standsAlone: Object.fromEntries(this.standsAlone),
      companions: Object.fromEntries(this.companions),
    };
    const text = JSON.stringify(data);
    if (text !== this.#saved) this.#notes.write(this.#key, data);
    this.#saved = text;
  }
}

export function packageOf(module: string): string {
  return module.replace(/\..*/, '');
}
