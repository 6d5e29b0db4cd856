import type { ChildProcess } from 'node:child_process';
import { pathInputs, relativeTo, type Input } from '@affected/core';
import { LOADS_COMPILER, NATIVE_COMPILERS } from '@affected/process/recorder/escapes';
import { COVERAGE_TAKEN, type FunctionUse } from '@affected/process/recorder/functions';
import { recordVariables, type Listener } from '@affected/process/recorder/index';
import { manifestsAbove } from '../../hosted/inputs.ts';
import { UsageBuilder, type Recorded } from '../../hosted/usage.ts';
import { Children } from '../../processes/children.ts';
import type { ProcessUsages } from '../../processes/usage.ts';
import { isInstalled, SCRIPT } from '../../source.ts';
import { isJestLoading, isNodeLoading, isRunnersVariable } from '../callers.ts';
import type { Compiled, Compiler } from '../compiler.ts';
import { variantOf } from '../messages.ts';
import type { Toolchain } from '../toolchain.ts';

let sandboxes = 0;

/** What one test file uses in the VM context that Jest makes for it. */
export class Sandbox {
  readonly #toolchain: Toolchain;
  readonly #usage: UsageBuilder;
  readonly #testPath: string;
  readonly #children: Children;
  readonly #started: ChildProcess[] = [];
  readonly #modules = new Set<Compiled>();
  readonly #imports = new Set<ReadonlySet<Input>>();
  /** What Jest read in order to load it. */
  readonly #loaded = new Set<string>();
  /** V8 would reuse an earlier test's script, and it reports each function of a script only once. */
  readonly #suffix = `\n// ${(sandboxes += 1)}`;
  /** How much Jest puts before the code of a CommonJS module. */
  #wrapperLength = 0;

  constructor(toolchain: Toolchain, testPath: string) {
    this.#toolchain = toolchain;
    this.#usage = new UsageBuilder(toolchain.root);
    this.#testPath = testPath;
    this.#children = new Children(toolchain.recording);
  }

  enter(global: typeof globalThis, wrapperLength: number): void {
    this.#wrapperLength = wrapperLength;
    this.#toolchain.listener = this.#note;
    // A transformer's child works for all tests.
    this.#toolchain.recording.follower = (launch) =>
      this.#toolchain.isClaimed ? undefined : this.#children.follow(launch);
    this.#toolchain.functions.watchSourceReads(global.Function.prototype);
    recordVariables(global.process, this.#note);
  }

  loads(compiled: Compiled): string {
    this.#modules.add(compiled);
    return !isInstalled(compiled.path) && SCRIPT.test(compiled.path) ? this.#suffix : '';
  }

  imports(inputs: ReadonlySet<Input>): void {
    this.#imports.add(inputs);
  }

  starts(child: ChildProcess): void {
    if (!this.#toolchain.isClaimed) this.#started.push(child);
  }

  get hasLeftChild(): boolean {
    return this.#started.some(
      ({ exitCode, signalCode }) => exitCode === null && signalCode === null,
    );
  }

  /** Node.js loads native code once, so a later test shows only as an import. */
  finds(path: string): void {
    if (path.endsWith('.node') && NATIVE_COMPILERS.test(path)) this.#usage.blind ??= LOADS_COMPILER;
  }

  finish(project: number, compiler: Compiler, processes: ProcessUsages): Recorded {
    const { root, functions, recording } = this.#toolchain;
    const usage = this.#usage;
    if (functions.disturbed) usage.note(COVERAGE_TAKEN);
    recording.follower = undefined;
    processes.addChildren(usage, this.#children.collect());
    const times = new Map<string, number>();
    for (const { path } of this.#modules) times.set(path, (times.get(path) ?? 0) + 1);

    for (const compiled of this.#modules) {
      const { path, options, inputs } = compiled;
      if (recording.own.has(path)) continue;
      const file = relativeTo(root, path);
      usage.add(isInstalled(path) ? inputs : [...inputs, ...manifestsAbove(file)]);
      // Jest reads a test file's comments for its environment, so that one counts byte for byte.
      const uses = path !== this.#testPath && times.get(path) === 1 && functions.usesIn(path);
      const split = uses && compiler.split(compiled);
      if (!split) {
        this.#loaded.add(path);
        continue;
      }
      this.#loaded.delete(path);
      const offset = options.supportsStaticESM ? 0 : this.#wrapperLength;
      const shifted = uses.map(([start, end, entered]): FunctionUse => [
        start - offset,
        end - offset,
        entered,
      ]);
      const parts = split.partsUsed(shifted, [...functions.sources]);
      usage.code.push({ file, variant: variantOf(project, options), parts });
    }
    for (const path of [this.#testPath, ...this.#loaded]) usage.add(pathInputs('file', path, root));
    for (const inputs of this.#imports) usage.add(inputs);
    usage.inherit(this.#toolchain);
    return usage.finish();
  }

  readonly #note: Listener = (access) => {
    if (access.kind === 'env') {
      if (this.#usage.has(`env:${access.name}`) || isRunnersVariable()) return;
    } else if ('path' in access && isInstalled(access.path)) {
      // Jest also loads its own modules. The test's come through `loads`.
      if (isJestLoading() || isNodeLoading()) return;
    } else if (access.kind === 'file' && isJestLoading()) {
      this.#loaded.add(access.path);
      return;
    }
    this.#usage.note(access);
  };
}
