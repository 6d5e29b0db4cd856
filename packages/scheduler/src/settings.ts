import {
  folderOf,
  isWithin,
  UserError,
  type Module,
  type ModuleSettings,
  type Task,
} from '@affected/core';
import { CONFIG_FILE, globMatcher, type Config } from '@affected/workspace';

/** The config file's entries for modules, each under a name or a folder. */
export class Settings {
  readonly #entries: { key: string; dir: string; settings: ModuleSettings }[];
  readonly #matchers = new Map<string, (file: string) => boolean>();

  constructor(entries: Config['modules']) {
    this.#entries = Object.entries(entries).map(([key, settings]) => ({
      key,
      dir: folderOf(key),
      settings,
    }));
  }

  of({ name, dir }: Pick<Module, 'name' | 'dir'>): ModuleSettings {
    const own = this.#entries.filter((entry) => entry.key === name || entry.dir === dir);
    return Object.assign({}, ...own.map(({ settings }) => settings)) as ModuleSettings;
  }

  excludes(module: Module | undefined, { file }: Task): boolean {
    const exclude = module && this.of(module).exclude;
    if (!Array.isArray(exclude)) return exclude === true;
    return file !== undefined && exclude.some((pattern) => this.#matcherFor(pattern)(file));
  }

  /** The modules with the edges that the entries add. */
  applyTo(modules: readonly Module[]): Module[] {
    const named = (key: string): Module[] => {
      const folder = folderOf(key);
      const found = modules.filter(({ name, dir }) => name === key || dir === folder);
      if (found.length === 0)
        throw new UserError(`${CONFIG_FILE}: no module has the name or folder "${key}"`);
      return found;
    };
    for (const { key } of this.#entries) named(key);
    return modules.map((module) => {
      const { dependsOn = [], command } = this.of(module);
      const added = dependsOn.flatMap(named);
      // A command may well test the modules below its folder.
      const below = command ? modules.filter(({ dir }) => isWithin(module.dir, dir)) : [];
      return {
        ...module,
        dependencies: [
          ...module.dependencies,
          ...added.map(({ name }) => ({ to: name, testOnly: false })),
          ...below.map(({ name }) => ({ to: name, testOnly: true })),
        ],
      };
    });
  }

  #matcherFor(pattern: string): (file: string) => boolean {
    return this.#matchers.getOrInsertComputed(pattern, () => globMatcher(pattern));
  }
}
