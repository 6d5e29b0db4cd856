import { isAbsolute, resolve } from 'node:path';
import { isWithin, relativeTo, type Input } from '@affected/core';
import { wrap } from '@affected/process/recorder/access';
import type { Disk } from '@affected/workspace/disk';
import type { DevEnvironment, EnvironmentModuleNode } from 'vite';
import type { TestProject } from 'vitest/node';
import { withoutQuery } from '../../hosted/inputs.ts';
import type { SettingsFinder } from '../../hosted/settings.ts';
import { watch } from '../../hosted/watch.ts';
import { SplitCode } from '../../shape.ts';
import { Lookups } from './lookups.ts';
import type { Toolchain } from './toolchain.ts';

/** Vitest 3 compiles through vite-node, which has a cache of its own. */
interface ViteNode {
  fetchModule(id: string, mode: string): Promise<{ code?: string }>;
  fetchCaches: Record<string, Map<string, unknown>>;
}

type Environment = Pick<DevEnvironment, 'pluginContainer' | 'moduleGraph' | 'transformRequest'>;

const GRAPH_MAPS = [
  'urlToModuleMap',
  'idToModuleMap',
  'etagToModuleMap',
  'fileToModulesMap',
  '_unresolvedUrlToModuleMap',
];

/** One project's Vite: what each module compiles to, and what that depended on besides its own bytes. */
export class Compiler {
  /** Imports that found nothing and whose importer is unknown. */
  readonly unplaced = new Set<Input>();
  readonly #project: TestProject;
  readonly #disk: Disk;
  readonly #lookups: Lookups;
  readonly #environments: Record<string, Environment>;
  readonly #viteNode: ViteNode | undefined;
  /** By module file or virtual id. */
  readonly #notes = new Map<string, Set<Input>>();
  readonly #attempted = new Map<string, Environment>();
  readonly #split = new Map<string, Promise<SplitCode | undefined>>();

  /** `disk` learns of each file before Vite reads it, so that no later change is missed. */
  constructor(
    project: TestProject,
    disk: Disk,
    settings: SettingsFinder,
    compiling: Toolchain['compiling'],
  ) {
    this.#project = project;
    this.#disk = disk;
    this.#lookups = new Lookups(disk.root, project.vite.config.root, settings);
    // Vite 5 has no environments; its server plays all of them.
    this.#environments = project.vite.environments ?? { ssr: project.vite, client: project.vite };
    this.#viteNode = Reflect.get(project, 'vitenode') as ViteNode | undefined;
    for (const environment of new Set(Object.values(this.#environments)))
      this.#observe(environment, compiling);
  }

  inputsOf(id: string, mode: string): Input[] {
    const nodes = this.#nodesOf(id, mode);
    // Vite lists what a plugin says it read, such as an imported style sheet, as a module without an id.
    const watched = nodes
      .flatMap((node) => [...node.importedModules])
      .flatMap((node) => (node.id === null && node.file ? [this.#fileInput(node.file)] : []));
    this.#note(withoutQuery(id), watched);
    return [...(this.#notes.get(withoutQuery(id)) ?? [])];
  }

  /** The files that did not compile in this run, with what they looked for. A test may have caught the error. */
  failedFiles(): Input[] {
    return [...this.#attempted]
      .filter(
        ([id, { moduleGraph }]) =>
          !moduleGraph.getModuleById(id)?.transformResult && isAbsolute(id),
      )
      .map(([id]) => withoutQuery(id))
      .flatMap((file) => [this.#fileInput(file), ...(this.#notes.get(file) ?? [])]);
  }

  /** The modules that Vitest loads for itself: environments and global set-ups. */
  ownModules(mode: string, entries: readonly string[]): string[] {
    const internal = this.#environments.__vitest__?.moduleGraph.idToModuleMap.values() ?? [];
    const nodes = new Set([...internal, ...entries.flatMap((entry) => this.#nodesOf(entry, mode))]);
    for (const node of nodes) for (const imported of node.importedModules) nodes.add(imported);
    return [...nodes].flatMap(({ file }) =>
      file && isAbsolute(file) && !file.startsWith(import.meta.dirname) ? [file] : [],
    );
  }

  /** Whether the file is one module, so that offsets in its code are unambiguous. */
  isPlain(file: string, mode: string): boolean {
    return this.#nodesOf(file, mode).every(({ id }) => id === file || id === null);
  }

  split(file: string, mode: string): Promise<SplitCode | undefined> {
    return this.#split.getOrInsertComputed(`${mode} ${file}`, () =>
      this.#compile(file, mode).then(
        (code) => (code === undefined ? undefined : SplitCode.of(code, 'module', this.#disk.root)),
        () => undefined,
      ),
    );
  }

  /** Drops what was compiled from these files, or from a listing of these folders. */
  forget(paths: readonly string[]): void {
    const changed = paths.flatMap((path): Input[] => [`file:${path}`, `dir:${path}`]);
    const dependents = [...this.#notes]
      .filter(([, inputs]) => changed.some((input) => inputs.has(input)))
      .map(([id]) => id);
    for (const file of new Set([
      ...paths.map((path) => resolve(this.#disk.root, path)),
      ...dependents,
    ])) {
      this.#project.vitest.invalidateFile(file);
      for (const cache of Object.values(this.#viteNode?.fetchCaches ?? {})) cache.delete(file);
      for (const mode of ['web', ...Object.keys(this.#environments)])
        this.#split.delete(`${mode} ${file}`);
    }
  }

  /** Drops all that was compiled. Only between runs can Vite also forget how URLs resolved. */
  forgetAll(isBetweenRuns: boolean): void {
    for (const { moduleGraph } of Object.values(this.#environments)) {
      for (const file of moduleGraph.fileToModulesMap.keys())
        this.#project.vitest.invalidateFile(file);
      moduleGraph.invalidateAll();
      if (isBetweenRuns)
        for (const name of GRAPH_MAPS)
          (Reflect.get(moduleGraph, name) as Map<string, unknown> | undefined)?.clear();
    }
    for (const cache of Object.values(this.#viteNode?.fetchCaches ?? {})) cache.clear();
    this.#split.clear();
    if (isBetweenRuns) this.#notes.clear();
  }

  startRun(): void {
    this.#attempted.clear();
  }

  async #compile(file: string, mode: string): Promise<string | undefined> {
    if (this.#viteNode) return (await this.#viteNode.fetchModule(file, mode)).code;
    const path = relativeTo(this.#project.vite.config.root, file);
    const url =
      this.#nodesOf(file, mode).find(({ id }) => id === file)?.url ??
      (isWithin('.', path) ? `/${path}` : `/@fs${file}`);
    return (await this.#environments[mode]?.transformRequest(url))?.code;
  }

  #nodesOf(id: string, mode: string): EnvironmentModuleNode[] {
    return [
      ...(this.#environments[mode === 'web' ? 'client' : mode]?.moduleGraph.getModulesByFile(
        withoutQuery(id),
      ) ?? []),
    ];
  }

  #observe(environment: Environment, compiling: Toolchain['compiling']): void {
    const container = environment.pluginContainer;
    const working = (id: unknown, call: () => unknown): unknown => {
      const path = withoutQuery(String(id));
      return compiling.run({ path, note: (input) => this.#note(path, [input]) }, call);
    };
    wrap(container, 'load', (call, [id]) => {
      const path = withoutQuery(String(id));
      this.#attempted.set(String(id), environment);
      if (isAbsolute(path)) watch(this.#disk, this.#fileInput(path));
      this.#note(path, this.#lookups.around(path));
      return working(id, call);
    });
    wrap(container, 'transform', (call, [, id]) => working(id, call));
    wrap(container, 'resolveId', async (call, [specifier, importer]) => {
      const from =
        typeof importer === 'string' && !importer.endsWith('.html')
          ? withoutQuery(importer)
          : undefined;
      let resolved: { id: string } | null = null;
      try {
        return (resolved = (await call()) as { id: string } | null);
      } finally {
        const found = resolved ? withoutQuery(resolved.id) : undefined;
        const inputs = this.#lookups.of(withoutQuery(String(specifier)), from, found);
        if (from) this.#note(from, inputs);
        else if (!resolved) for (const input of inputs) this.unplaced.add(input);
      }
    });
  }

  #fileInput(absolute: string): Input {
    return `file:${relativeTo(this.#disk.root, absolute)}`;
  }

  #note(id: string, inputs: readonly Input[]): void {
    const notes = this.#notes.getOrInsertComputed(id, () => new Set());
    for (const input of inputs) {
      if (!notes.has(input)) watch(this.#disk, input);
      notes.add(input);
    }
  }
}
