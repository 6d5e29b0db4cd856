import { isBuiltin } from 'node:module';
import { join, posix } from 'node:path';
import {
  ANYWHERE,
  childOf,
  digestOf,
  isOutside,
  parentOf,
  relativeTo,
  stemOf,
  type Ecosystem,
  type WorkspaceView,
} from '@affected/core';
import { ResolverFactory } from 'oxc-resolver';
import { declares } from './manifest.ts';
import { installStateOf, type Packages } from './packages.ts';
import { isInstalled, packageNameOf, SCRIPT } from './source.ts';

// Patterns, not a parser: they read any dialect and half-done code, and too many edges do no harm.
const STATIC_IMPORT =
  /(?:^|[;>])[ \t]*(?:import|export|\})(?![ \t]+type[ \t]+[{*\w])(?:[^'"\n;]*?\bfrom)?\s*['"]([^'"\s]+)['"]/gm;
const CALLED_IMPORT =
  /\b(?:import|require|resolve|glob|mock|doMock|importActual|importMock)(?<!\b(?:Promise|path)\.resolve|[^.]resolve)\s*\(\s*['"`]([^'"`\s]+)['"`]/g;
/** Any relative path: code also reaches files through `fs`, `URL` and aliases in configs. */
const RELATIVE_PATH = /['"`](\.\.?\/[^'"`\n]*)['"`]/g;
const TYPE_IMPORT = /\b(?:import|export)\s+type\s[^'";=]*?\bfrom\s*['"]([^'"\s]+)['"]/g;
const PATTERNS = { values: [STATIC_IMPORT, CALLED_IMPORT, RELATIVE_PATH], types: [TYPE_IMPORT] };
const COMMENT_LINE = /^[ \t]*(\/\/|\*(?!\/)).*/gm;
const EXTENSIONS = ['.ts', '.tsx', '.mts', '.cts', '.js', '.jsx', '.mjs', '.cjs', '.json'];

/** With a name after it, the target of an import that is installed but not declared. */
export const INSTALLED = 'node_modules/';

const placers = new WeakMap<Packages, Placer>();

/** What each source file refers to, for the edges that no manifest declares. */
export function importsIn(
  view: WorkspaceView,
  packages: Packages,
  of: 'values' | 'types' = 'values',
): Ecosystem['imports'] {
  const [first] = packages.all;
  if (!first) return new Map();
  const setting = digestOf([view.contextOf(first.module).epoch, installStateOf(view, packages)]);
  const known = placers.get(packages);
  const placer = known?.setting === setting ? known : new Placer(view, packages, setting);
  placers.set(packages, placer);
  const { targets } = view.imports({
    id: `npm ${of}`,
    files: placer.scripts,
    namesIn: (source) => specifiersIn(source, PATTERNS[of]),
    place: (file, specifier) => placer.place(file, specifier),
    setting,
  });
  placer.release();
  return targets;
}

function specifiersIn(source: string, patterns: readonly RegExp[]): string[] {
  const code = source.replace(COMMENT_LINE, '');
  return patterns
    .flatMap((pattern) => [...code.matchAll(pattern)])
    .map(([, specifier = '']) => specifier.replace(/\?.*/, ''));
}

/** Turns specifiers into paths, for as long as no file comes or goes and no manifest changes. */
class Placer {
  readonly setting: string;
  readonly scripts: string[];
  readonly #packages: Packages;
  readonly #view: Pick<WorkspaceView, 'root' | 'files'>;
  readonly #bare = new Map<string, string[]>();
  readonly #resolver = new ResolverFactory({
    tsconfig: 'auto',
    extensions: EXTENSIONS,
    extensionAlias: { '.js': ['.ts', '.tsx', '.js'] },
    conditionNames: ['node', 'import', 'require', 'development', 'source'],
  });

  constructor({ root, files }: WorkspaceView, packages: Packages, setting: string) {
    this.setting = setting;
    this.scripts = [...files].filter((file) => SCRIPT.test(file));
    this.#view = { root, files };
    this.#packages = packages;
  }

  /** The resolver's memory is native, so the garbage collector would be in no hurry. */
  release(): void {
    this.#resolver.clearCache();
  }

  place(file: string, specifier: string): string[] {
    if (specifier.startsWith('.'))
      return this.#placeRelative(posix.join(parentOf(file), specifier));
    if (isBuiltin(specifier) || /^(node|data|https?):/.test(specifier)) return [];
    const key = `${parentOf(file)} ${specifier}`;
    return this.#bare.getOrInsertComputed(key, () => this.#placeBare(file, specifier));
  }

  #placeRelative(path: string): string[] {
    if (isOutside(path) || isInstalled(path)) return [];
    const [fixed = '', pattern] = path.split(/\*|\$\{/);
    if (pattern !== undefined) {
      const dir = parentOf(`${fixed}x`);
      return this.#packages.around(dir)[0]?.module.isWorkspaceRoot
        ? [ANYWHERE]
        : [childOf(dir, '*')];
    }
    const { files } = this.#view;
    if (files.has(path)) return [path];
    for (const stem of [path, stemOf(path), childOf(path, 'index')]) {
      const extension = EXTENSIONS.find((one) => files.has(stem + one));
      if (extension) return [stem + extension];
    }
    return [path.replace(/\/$/, '')];
  }

  #placeBare(file: string, specifier: string): string[] {
    const { root } = this.#view;
    const name = packageNameOf(specifier);
    const members = this.#packages.named(name).map(({ module }) => module.dir);
    const { path } = this.#resolver.resolveFileSync(join(root, file), specifier);
    const resolved = path === undefined ? undefined : relativeTo(root, path);
    if (resolved !== undefined && !isOutside(resolved) && !isInstalled(resolved))
      return [resolved, ...members];
    const isDeclared = this.#packages.around(file).some(({ manifest }) => declares(manifest, name));
    if (resolved !== undefined && !isDeclared) return [INSTALLED + name, ...members];
    // What is left may be an alias in a runner's config.
    return members.length > 0 || isDeclared ? members : [ANYWHERE];
  }
}
