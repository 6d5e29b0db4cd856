import { basename, dirname } from 'node:path';
import {
  isOutside,
  pathInputs,
  relativeTo,
  splitInput,
  USES_SERVICE,
  type Input,
} from '@affected/core';
import type { Disk } from '@affected/workspace/disk';
import { startRecording, type Access } from '@affected/process/recorder/index';
import { AsyncScope } from '../../hosted/async-scope.ts';
import { NODE_VARIABLES } from '../../hosted/inputs.ts';
import { unrecordedDisk, watch } from '../../hosted/watch.ts';
import { isInstalled } from '../../source.ts';
import { callers, isPluginCalling } from '../callers.ts';

/** What the Vitest process itself has used: its config, what that imports and reads, and its plugins. */
export class Toolchain {
  isConfiguring = true;
  /** Inputs of every test that runs in this process. */
  readonly shared = new Set<Input>([...NODE_VARIABLES, 'env:VITE*']);
  /** What Vitest, or a search for tsconfig files, looked at while configuring. It shapes only the list of tests and virtual modules. */
  readonly surveyed = new Set<Input>();
  /** What a global set-up or a plugin wrote. */
  readonly outputs = new Set<string>();
  blind: string | undefined;
  usesService = false;
  /** Set while a global set-up may be running, whose libraries start services on the user's behalf. */
  distrustsLibraries = false;
  /** The module that Vite's plugins are working on, and how to give it an input of its own. */
  readonly compiling = new AsyncScope<{ path: string; note(input: Input): void }>();
  /** Knows every path whose change calls for a new process. */
  readonly disk: Disk;
  readonly #listed = new AsyncScope<Set<Input>>();
  /** The folders that a plugin has listed. */
  readonly #crawled = new Set<string>();

  constructor(root: string) {
    startRecording((access) => this.#note(access));
    this.disk = unrecordedDisk(root);
  }

  /** Keeps what a search for test files reads apart from what a run reads at the same time. */
  async listing<T>(search: () => Promise<T>): Promise<{ found: T; inputs: Set<Input> }> {
    const inputs = new Set<Input>();
    return { found: await this.#listed.run(inputs, search), inputs };
  }

  get isStale(): boolean {
    return this.disk.sweep().length > 0;
  }

  add(inputs: Set<Input>, input: Input): void {
    inputs.add(input);
    watch(this.disk, input);
  }

  #note(access: Access): void {
    if (access.kind === 'write') {
      const path = relativeTo(this.disk.root, access.path);
      if (!isOutside(path) && !isInstalled(path)) this.outputs.add(path);
    } else if (access.kind === 'env') {
      if (!this.shared.has(`env:${access.name}`) && callers() !== 'runner')
        this.shared.add(`env:${access.name}`);
    } else if (access.kind === 'blind') {
      const by = callers();
      const isUsers = by === 'project' || (by !== 'runner' && this.distrustsLibraries);
      this.usesService ||= isUsers && access.why === USES_SERVICE;
      // Configs ask git for a version to display.
      if (isUsers && access.program !== 'git')
        this.blind ??= `its config or global set-up ${access.why}`;
    } else if (!isInstalled(access.path) && !access.path.startsWith(import.meta.dirname)) {
      for (const input of pathInputs(access.kind, access.path, this.disk.root))
        this.#noteRead(input, access);
    }
  }

  #noteRead(input: Input, access: Access & { path: string }): void {
    const listed = this.#listed.value;
    if (listed) return void listed.add(input);
    const module = this.compiling.value;
    if (this.shared.has(input) || access.path === module?.path) return;
    const isProjects = !isOutside(splitInput(input)[1]);
    if (access.kind === 'dir' && isProjects && this.#isPluginsCrawl(access.path))
      return this.add(this.shared, input);
    // As for `import.meta.glob`.
    if (access.kind === 'dir' && module) return module.note(input);
    const by = callers();
    const isSearch = access.kind === 'dir' && !access.sync && this.isConfiguring;
    const isEnvFile = basename(access.path).startsWith('.env');
    if (isEnvFile || (by !== 'runner' && !isSearch && (isProjects || by === 'project')))
      this.add(this.shared, input);
    else if (this.isConfiguring && isProjects) this.add(this.surveyed, input);
  }

  /** A plugin may use what it finds for any module. Only at its first folder is it still on the stack. */
  #isPluginsCrawl(dir: string): boolean {
    const isCrawl = this.#crawled.has(dirname(dir)) || isPluginCalling();
    if (isCrawl) this.#crawled.add(dir);
    return isCrawl;
  }
}
