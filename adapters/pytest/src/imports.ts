import { digestOf, lineageOf, perObject, parentOf, type WorkspaceView } from '@affected/core';
import { canonical } from './manifest.ts';
import type { Projects } from './projects.ts';
import type { Workspace } from './workspace.ts';

// Patterns, not a parser: they read half-done code, and too many edges do no harm.
const FROM_IMPORT =
  /(?:^|[;:]|>>>)[ \t]*from[ \t]+([.\w]+)[ \t]+import[ \t]*(\([^)]*\)|(?:.*\\\r?\n)*.*)/gm;
const PLAIN_IMPORT = /(?:^|[;:]|>>>)[ \t]*import[ \t]+([\w., \t]+)/gm;
const NAMED_IN_STRING =
  /["']([a-z_]\w*(?:\.\w+)+)["':]|(?:import_module|importorskip|__import__)\(\s*["'](\w+)/g;

/** The files that each Python file imports, for the edges that no manifest declares. */
export function importsIn(
  view: WorkspaceView,
  projects: Projects,
): Pick<Workspace, 'imports' | 'isImported'> {
  const files = projects.all.length > 0 ? projects.files : NO_FILES;
  const { targets, namesOf } = view.imports({
    id: 'python',
    files,
    namesIn: importedNames,
    place: (file, name) => indexOf(projects).place(file, name),
    setting: settingOf(projects),
  });
  let names: Set<string> | undefined;
  // `from a.b import c` imports `a.b`.
  const withModule = (name: string): string[] => [name, name.slice(0, name.lastIndexOf('.'))];
  return {
    imports: targets,
    isImported: (name) => (names ??= new Set(files.flatMap(namesOf).flatMap(withModule))).has(name),
  };
}

const NO_FILES: string[] = [];
const indexOf = perObject((projects: Projects) => new Index(projects));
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

/** Each file under every name that some entry on `sys.path` could give it. */
class Index {
  readonly projects: Projects;
  readonly #byName = new Map<string, string[]>();
  readonly #files: ReadonlySet<string>;

  constructor(projects: Projects) {
    this.projects = projects;
    this.#files = new Set(projects.files);
    for (const file of projects.files) {
      const path = file.replace(/(\/__init__)?\.py$/, '');
      for (const entry of lineageOf(parentOf(path)).filter(
        (dir) => !this.#files.has(`${dir}/__init__.py`),
      )) {
        const name = path.slice(entry === '.' ? 0 : entry.length + 1).replaceAll('/', '.');
        this.#byName.set(name, [...(this.#byName.get(name) ?? []), file]);
      }
    }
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
    const [own] = this.projects.around(file);
    for (let length = parts.length; length > 0; length -= 1) {
      const candidates = this.#byName.get(parts.slice(0, length).join('.'));
      const local =
        candidates?.filter((candidate) => this.projects.around(candidate)[0] === own) ?? [];
      if (candidates) return local.length > 0 ? local : candidates;
    }
    // The file may just have been deleted.
    const top = parts[0] ?? '';
    return this.projects.all
      .filter(
        ({ manifest, packages }) =>
          canonical(manifest.name ?? '') === canonical(top) ||
          packages.some(([provided]) => provided === top),
      )
      .map(({ module }) => module.dir);
  }
}
