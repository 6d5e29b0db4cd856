import { lineageOf, parentOf, type WorkspaceView } from '@affected/core';
import { canonical } from './manifest.ts';
import type { Projects } from './projects.ts';

// Patterns, not a parser: they read half-done code, and too many edges do no harm.
const FROM_IMPORT =
  /(?:^|[;:]|>>>)[ \t]*from[ \t]+([.\w]+)[ \t]+import[ \t]*(\([^)]*\)|(?:.*\\\r?\n)*.*)/gm;
const PLAIN_IMPORT = /(?:^|[;:]|>>>)[ \t]*import[ \t]+([\w., \t]+)/gm;
const NAMED_IN_STRING =
  /["']([a-z_]\w*(?:\.\w+)+)["':]|(?:import_module|importorskip|__import__)\(\s*["'](\w+)/g;

/** Finds the files that each Python file imports, for the edges that no manifest declares. */
export class ImportScanner {
  readonly #names = new Map<string, { digest: string; list: string[] }>();
  #index: Index | undefined;

  scan(view: WorkspaceView, projects: Projects): Map<string, string[]> {
    if (projects.all.length === 0) return new Map();
    if (this.#index?.projects !== projects) this.#index = new Index(projects);
    const index = this.#index;
    return new Map(
      projects.files.map((file) => [file, index.targetsOf(file, this.#listFor(view, file))]),
    );
  }

  /** A test of whether any file imports a module. */
  namesIn(view: WorkspaceView, { files }: Projects): (name: string) => boolean {
    let names: Set<string> | undefined;
    // `from a.b import c` imports `a.b`.
    const withModule = (name: string): string[] => [name, name.slice(0, name.lastIndexOf('.'))];
    return (name) =>
      (names ??= new Set(
        files.flatMap((file) => this.#listFor(view, file)).flatMap(withModule),
      )).has(name);
  }

  #listFor(view: WorkspaceView, file: string): string[] {
    const digest = view.digest(`file:${file}`);
    let known = this.#names.get(file);
    if (known?.digest !== digest) {
      known = { digest, list: importedNames(view.read(file) ?? '') };
      this.#names.set(file, known);
    }
    return known.list;
  }
}

/** Dotted names. `from a import b` gives `a.b`, since `b` may be a module. */
function importedNames(source: string): string[] {
  const listed = (text = ''): string[] =>
    text
      .replace(/#.*/g, '')
      .split(',')
      .flatMap((item) => /[\w.*]+/.exec(item)?.[0] ?? []);
  const names = [
    ...[...source.matchAll(FROM_IMPORT)].flatMap(([, from = '', items]) =>
      listed(items).map((item) => from + (from.endsWith('.') ? '' : '.') + item),
    ),
    ...[...source.matchAll(PLAIN_IMPORT)].flatMap(([, items]) => listed(items)),
    ...[...source.matchAll(NAMED_IN_STRING)].map(([, dotted, plain]) => dotted ?? plain ?? ''),
  ];
  // A copy, since a slice of the source would keep all of it in memory.
  return structuredClone([...new Set(names)]);
}

/** Each file under every name that some entry on `sys.path` could give it. */
class Index {
  readonly projects: Projects;
  readonly #byName = new Map<string, string[]>();
  readonly #files: ReadonlySet<string>;
  readonly #byList = new WeakMap<string[], string[]>();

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

  targetsOf(file: string, names: string[]): string[] {
    let targets = this.#byList.get(names);
    if (!targets) {
      targets = [
        ...new Set(
          names.flatMap((name) =>
            name.startsWith('.') ? this.#relative(file, name) : this.#absolute(file, name),
          ),
        ),
      ];
      this.#byList.set(names, targets);
    }
    return targets;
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
