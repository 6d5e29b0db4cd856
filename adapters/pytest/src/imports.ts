import {
  digestOf,
  groupBy,
  lineageOf,
  nameOf,
  perObject,
  parentOf,
  type Ecosystem,
  type WorkspaceView,
} from '@affected/core';
import { canonical } from './manifest.ts';
import type { Project, Projects } from './projects.ts';

// Patterns, not a parser: they read half-done code, and too many edges do no harm.
const FROM_IMPORT =
  /(?:^|[;:]|>>>)[ \t]*(?:lazy[ \t]+)?from[ \t]+([.\w]+)[ \t]+import[ \t]*(\([^)]*\)|(?:.*\\\r?\n)*.*)/gm;
const PLAIN_IMPORT = /(?:^|[;:]|>>>)[ \t]*(?:lazy[ \t]+)?import[ \t]+([\w., \t]+)/gm;
const NAMED_IN_STRING =
  /["']([a-z_]\w*(?:\.\w+)+)["':]|(?:import_module|importorskip|__import__)\(\s*["'](\w+)/g;

export interface Importers {
  /** A file that imports the module, by its dotted name. All are searched unless `likely` does. */
  of(name: string, likely?: string): string | undefined;
}

/** The files that each Python file imports, for the edges that no manifest declares. */
export function importsIn(
  view: WorkspaceView,
  projects: Projects,
): { imports: Ecosystem['imports']; importers: Importers } {
  const files = projects.all.length > 0 ? projects.files : NO_FILES;
  const { targets, namesOf } = view.imports({
    id: 'python',
    files,
    namesIn: importedNames,
    place: (file, name) => indexOf(projects, view.files).place(file, name),
    setting: settingOf(projects),
  });
  // `from a.b import c` imports `a.b`.
  const modulesIn = (file: string): string[] =>
    namesOf(file).flatMap((name) => [name, name.slice(0, name.lastIndexOf('.'))]);
  let byName: Map<string, string> | undefined;
  const of: Importers['of'] = (name, likely) => {
    if (likely && targets.has(likely) && modulesIn(likely).includes(name)) return likely;
    byName ??= new Map(files.flatMap((file) => modulesIn(file).map((module) => [module, file])));
    return byName.get(name);
  };
  return { imports: targets, importers: { of } };
}

const NO_FILES: string[] = [];
const indexOf = perObject(
  (projects: Projects, files: ReadonlySet<string>) => new Index(projects, files),
);
const settingOf = perObject(({ all, files }: Projects) =>
  digestOf([
    files,
    all.map(({ module, manifest, packages }) => [module.dir, manifest.name, packages]),
  ]),
);

/** Dotted names. `from a import b` gives `a.b`, since `b` may be a module. */
function importedNames(source: string): string[] {
  const listed = (text = ''): string[] =>
    text
      .replace(/#.*/g, '')
      .split(',')
      .flatMap((item) => /[\w.*]+/.exec(item)?.[0] ?? []);
  return [
    ...[...source.matchAll(FROM_IMPORT)].flatMap(([, from = '', items]) =>
      listed(items).map((item) => from + (from.endsWith('.') ? '' : '.') + item),
    ),
    ...[...source.matchAll(PLAIN_IMPORT)].flatMap(([, items]) => listed(items)),
    ...[...source.matchAll(NAMED_IN_STRING)].map(([, dotted, plain]) => dotted ?? plain ?? ''),
  ];
}

/** Finds files by every name that some entry on `sys.path` could give them. */
class Index {
  readonly #projects: Projects;
  readonly #files: ReadonlySet<string>;
  readonly #byLastName: ReadonlyMap<string, string[]>;
  readonly #byName = new Map<string, Map<Project | undefined, string[]>>();
  readonly #providers = new Map<string, string[]>();

  constructor(projects: Projects, files: ReadonlySet<string>) {
    this.#projects = projects;
    this.#files = files;
    const lastNameOf = (file: string): string => nameOf(pathOf(file));
    this.#byLastName = new Map(
      groupBy(projects.files, lastNameOf).map((group) => [lastNameOf(group[0]), group]),
    );
  }

  place(file: string, name: string): string[] {
    return name.startsWith('.') ? this.#relative(file, name) : this.#absolute(file, name);
  }

  #relative(file: string, name: string): string[] {
    const dots = name.length - name.replace(/^\.+/, '').length;
    const base = lineageOf(parentOf(file))[dots - 1] ?? '.';
    return lineageOf(`${base}/${name.slice(dots).replaceAll('.', '/')}`)
      .flatMap((path) => [`${path}.py`, `${path}/__init__.py`])
      .filter((path) => this.#files.has(path))
      .slice(0, 1);
  }

  /** The importer's own project goes first. If it has no such module, every candidate counts. */
  #absolute(file: string, name: string): string[] {
    const parts = name.split('.');
    for (let length = parts.length; length > 0; length -= 1) {
      const found = this.#named(parts.slice(0, length).join('/'));
      if (found.size > 0) return found.get(this.#ownerOf(file)) ?? [...found.values()].flat();
    }
    // The file may just have been deleted.
    const top = parts[0] ?? '';
    return this.#providers.getOrInsertComputed(top, () =>
      this.#projects.all
        .filter(
          ({ manifest, packages }) =>
            canonical(manifest.name ?? '') === canonical(top) ||
            packages.some(([provided]) => provided === top),
        )
        .map(({ module }) => module.dir),
    );
  }

  /** By their project. `name` has slashes for its dots. */
  #named(name: string): Map<Project | undefined, string[]> {
    return this.#byName.getOrInsertComputed(name, () => {
      const found = new Map<Project | undefined, string[]>();
      for (const file of this.#byLastName.get(nameOf(name)) ?? []) {
        const path = pathOf(file);
        const isBelowEntry =
          path.endsWith(`/${name}`) &&
          !this.#files.has(`${path.slice(0, -name.length)}__init__.py`);
        if (path === name || isBelowEntry) found.getOrInsert(this.#ownerOf(file), []).push(file);
      }
      return found;
    });
  }

  #ownerOf(file: string): Project | undefined {
    return this.#projects.around(file)[0];
  }
}

function pathOf(file: string): string {
  return file.slice(0, file.endsWith('/__init__.py') ? -'/__init__.py'.length : -'.py'.length);
}
