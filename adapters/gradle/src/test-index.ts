import { digestOf, perObject, type WorkspaceView } from '@affected/core';
import * as z from 'zod';
import { WORD } from './outline.ts';
import type { Reach } from './reach.ts';
import type { Sources } from './sources.ts';
import type { TestTarget } from './targets.ts';
import { sortTestSources, testSourcesSchema, type TestSources } from './test-files.ts';

/** Resources that register classes by name. */
const REGISTRY = /\/META-INF\/|\.(properties|xml|ya?ml|conf)$/;

const NONE: TestSources = { tests: [], common: [] };

const storedSchema = z.object({ key: z.string(), sorted: testSourcesSchema });

/** Lists of files that no edit changes, only a file that comes or goes. */
interface Material {
  code: string[];
  /** For each folder of resources. Targets share these lists. */
  registries: string[][];
  reach: string;
}

const digestsIn = perObject<WorkspaceView, Map<readonly string[], string>>(() => new Map());

/** Each test task's sorted sources. They are stored, so a process reads only those that changed. */
export class TestIndex {
  readonly #sources: Sources;
  readonly #stored = new Map<string, z.infer<typeof storedSchema> | undefined>();
  readonly #material = new WeakMap<TestTarget, Material>();
  readonly #registriesIn = perObject<Reach, Map<string, string[]>>(() => new Map());
  readonly #names = new WeakMap<readonly string[], { digest: string; names: string[] }>();

  constructor(sources: Sources) {
    this.#sources = sources;
  }

  /** The same object until one of the target's test sources or registries changes. */
  of(target: TestTarget, reach: Reach, view: WorkspaceView): TestSources {
    const material = this.#material.getOrInsertComputed(target, () =>
      this.#materialOf(target, reach),
    );
    const { code, registries } = material;
    if (code.length === 0) return NONE;
    const key = digestOf([
      material.reach,
      [code, ...registries].map((files) => digestOfFiles(files, view)),
    ]);
    const name = `gradle tests ${target.project.dir} ${target.path}`;
    const known = this.#stored.getOrInsertComputed(name, () => view.notes.read(name, storedSchema));
    if (known?.key === key) return known.sorted;

    const registered = registries.flatMap((files) => this.#namesIn(files, view));
    const isInReach = (file: string): boolean => reach.includes(target.project, file);
    const stored = { key, sorted: sortTestSources(code, registered, isInReach, this.#sources) };
    this.#stored.set(name, stored);
    view.notes.write(name, stored);
    return stored.sorted;
  }

  #materialOf({ testRoots, roots, project }: TestTarget, reach: Reach): Material {
    const registriesIn = (root: string): string[] =>
      this.#registriesIn(reach).getOrInsertComputed(root, () =>
        this.#sources.within(root).filter((file) => REGISTRY.test(file)),
      );
    return {
      code: this.#sources.codeWithin(testRoots),
      registries: roots
        .filter((root) => root.endsWith('resources') && registriesIn(root).length > 0)
        .sort()
        .map(registriesIn),
      reach: digestOf([...reach.closureOf(project)].sort()),
    };
  }

  #namesIn(files: readonly string[], view: WorkspaceView): string[] {
    const digest = digestOfFiles(files, view);
    let known = this.#names.get(files);
    if (known?.digest !== digest) {
      known = {
        digest,
        names: [...new Set(files.flatMap((file) => view.read(file)?.match(WORD) ?? []))],
      };
      this.#names.set(files, known);
    }
    return known.names;
  }
}

function digestOfFiles(files: readonly string[], view: WorkspaceView): string {
  return digestsIn(view).getOrInsertComputed(files, () =>
    digestOf(files.map((file) => [file, view.digest(`file:${file}`)])),
  );
}
