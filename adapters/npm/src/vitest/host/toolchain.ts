import { AsyncLocalStorage } from 'node:async_hooks';
import { basename } from 'node:path';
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
import { NODE_VARIABLES } from '../../hosted/inputs.ts';
import { unrecordedDisk, watch } from '../../hosted/watch.ts';
import { isInstalled } from '../../source.ts';
import { callers } from '../callers.ts';

/** What the Vitest process itself has used: its config, what that imports and reads, and its plugins. */
export class Toolchain {
  isConfiguring = true;
  /** Inputs of every test that runs in this process. */
  readonly shared = new Set<Input>([...NODE_VARIABLES, 'env:VITE*']);
  /** What Vitest or a crawling plugin looked at while configuring. It shapes only the list of tests and virtual modules. */
  readonly surveyed = new Set<Input>();
  /** What a global set-up or a plugin wrote. */
  readonly outputs = new Set<string>();
  blind: string | undefined;
  usesService = false;
  /** Set while a global set-up may be running, whose libraries start services on the user's behalf. */
  distrustsLibraries = false;
  /** Offers a read to the modules being compiled. Says whether one took it as its own. */
  claim: (input: Input) => boolean = () => false;
  /** Knows every path whose change calls for a new process. */
  readonly disk: Disk;
  readonly #listed = new AsyncLocalStorage<Set<Input>>();
  #listings = 0;

  constructor(root: string) {
    startRecording((access) => this.#note(access));
    this.disk = unrecordedDisk(root);
  }

  /** Keeps what a search for test files reads apart from what a run reads at the same time. */
  async listing<T>(search: () => Promise<T>): Promise<{ found: T; inputs: Set<Input> }> {
    const inputs = new Set<Input>();
    this.#listings += 1;
    try {
      return { found: await this.#listed.run(inputs, search), inputs };
    } finally {
      this.#listings -= 1;
      // While it is on, it slows every promise.
      if (this.#listings === 0) this.#listed.disable();
    }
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
    const listed = this.#listed.getStore();
    if (listed) {
      listed.add(input);
      return;
    }
    if (this.shared.has(input) || (!this.isConfiguring && this.claim(input))) return;
    const isEnvFile = basename(access.path).startsWith('.env');
    const isCrawl = access.kind === 'dir' && !access.sync && this.isConfiguring;
    const by = callers();
    const isProjects = !isOutside(splitInput(input)[1]);
    if (isEnvFile || (by !== 'runner' && !isCrawl && (isProjects || by === 'project')))
      this.add(this.shared, input);
    else if (this.isConfiguring && isProjects) this.add(this.surveyed, input);
  }
}
