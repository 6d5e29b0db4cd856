import { isAbsolute, join } from 'node:path';
import { pathInputs, relativeTo, type Input, type Shape } from '@affected/core';
import type { Disk, Mark } from '@affected/workspace/disk';
import type { TestProject, Vitest } from 'vitest/node';
import { withoutQuery } from '../../hosted/inputs.ts';
import { SettingsFinder } from '../../hosted/settings.ts';
import { NO_RECORD, UsageBuilder, type Recorded } from '../../hosted/usage.ts';
import { unrecordedDisk } from '../../hosted/watch.ts';
import { ProcessUsages } from '../../processes/usage.ts';
import { isInstalled, SCRIPT } from '../../source.ts';
import type { WorkerReport } from '../bridge.ts';
import { Compiler } from './compiler.ts';
import { configFilesOf, globalSetupsOf } from './discovery.ts';
import type { Toolchain } from './toolchain.ts';

/** Virtual modules that are the same in every project. Any other may be made from a crawl of its files. */
const FIXED_HELPER =
  /virtual:load-defines|plugin-vue:export-helper|@oxc-project\+runtime|@react-refresh|@vite\/env/;

export interface Source {
  report: WorkerReport;
  project: string;
  /** The Vite environment, or Vitest 3's transform mode. */
  mode: string;
}

/** Vitest's projects, with what each one's config and Vite have used on behalf of its tests. */
export class Projects {
  /** One for each Vite server, which projects may share. */
  readonly compilers: Compiler[];
  readonly #root: string;
  readonly #toolchain: Toolchain;
  readonly #sources: Disk;
  readonly #processes: ProcessUsages;
  readonly #byName = new Map<string, { compiler: Compiler; configInputs: Input[] }>();

  constructor(vitest: Vitest, toolchain: Toolchain) {
    const { root } = toolchain.disk;
    this.#root = root;
    this.#toolchain = toolchain;
    this.#sources = unrecordedDisk(root);
    this.#processes = new ProcessUsages(root);
    const settings = new SettingsFinder(toolchain.disk);
    const byServer = new Map<unknown, Compiler>();
    for (const project of new Set([vitest.getRootProject(), ...vitest.projects])) {
      const compiler = byServer.getOrInsertComputed(
        project.vite,
        () => new Compiler(project, this.#sources, settings, toolchain.compiling),
      );
      const configInputs = configFilesOf(project).flatMap((file) => [
        ...pathInputs('file', file, root),
        ...settings.of(relativeTo(root, file)).inputs,
      ]);
      for (const input of configInputs) toolchain.add(toolchain.surveyed, input);
      this.#byName.set(project.name, { compiler, configInputs });
    }
    this.compilers = [...byServer.values()];
  }

  /** Native code reads the configs, so a change while they loaded shows only in the files' times. */
  wereConfigsTouchedSince(mark: Mark): boolean {
    return [...this.#byName.values()]
      .flatMap(({ configInputs }) => configInputs)
      .some((input) => this.#toolchain.disk.touchedSince(input.slice('file:'.length), mark));
  }

  forgetChanged(): void {
    const changed = this.#sources.sweep();
    if (changed.length > 0) for (const compiler of this.compilers) compiler.forget(changed);
  }

  async shape(file: string, variant: string): Promise<Shape | undefined> {
    const [project = '', mode = ''] = JSON.parse(variant) as string[];
    const split = await this.#byName.get(project)?.compiler.split(join(this.#root, file), mode);
    return split?.shape;
  }

  /** Joins what a test file's workers saw with what this process did for them. */
  async usageOf(
    path: string,
    projects: readonly TestProject[],
    sources: readonly Source[],
  ): Promise<Recorded> {
    const usage = new UsageBuilder(this.#root);
    usage.inherit(this.#toolchain);
    usage.add(pathInputs('file', path, this.#root));
    for (const source of sources) await this.#addWorker(usage, source);
    for (const project of projects) this.#addSetUp(usage, project);
    if (sources.length === 0) usage.blind = NO_RECORD;
    return usage.finish();
  }

  async #addWorker(usage: UsageBuilder, { report, project, mode }: Source): Promise<void> {
    const compiler = this.#byName.get(project)?.compiler;
    if (!compiler) throw new Error(`Vitest has no project named "${project}"`);
    usage.add([...compiler.unplaced, ...compiler.failedFiles()]);
    for (const access of report.accesses) usage.note(access);
    this.#processes.addChildren(usage, report.children);
    for (const { id, functions } of report.modules) {
      const path = withoutQuery(id);
      usage.add(compiler.inputsOf(id, mode));
      if (!isAbsolute(path) || path.includes('\0')) {
        if (!FIXED_HELPER.test(id)) usage.add(this.#toolchain.surveyed);
        continue;
      }
      // Vitest reads a test file's comments for its environment, so that one counts byte for byte.
      const isCode =
        functions &&
        id === path &&
        path !== report.testFile &&
        SCRIPT.test(path) &&
        !isInstalled(path) &&
        compiler.isPlain(path, mode);
      const split = isCode && (await compiler.split(path, mode));
      if (split)
        usage.code.push({
          file: relativeTo(this.#root, path),
          variant: JSON.stringify([project, mode]),
          parts: split.partsUsed(functions, report.sources),
        });
      else usage.add(pathInputs('file', path, this.#root));
    }
  }

  /** Its config, and the environments and global set-ups that Vitest loads for itself. */
  #addSetUp(usage: UsageBuilder, project: TestProject): void {
    usage.add(this.#byName.get(project.name)?.configInputs ?? []);
    for (const name of new Set([project.name, project.vitest.getRootProject().name])) {
      const compiler = this.#byName.get(name)?.compiler;
      for (const file of compiler?.ownModules('ssr', globalSetupsOf(project)) ?? [])
        usage.add([
          ...pathInputs('file', file, this.#root),
          ...(compiler?.inputsOf(file, 'ssr') ?? []),
        ]);
    }
  }
}
