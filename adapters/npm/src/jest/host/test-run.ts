import { groupBy, relativeTo, type Ending } from '@affected/core';
import type { RunEvent } from '../../hosted/protocol.ts';
import { NO_RECORD, UsageBuilder } from '../../hosted/usage.ts';
import type { Hooks, Jest, Test } from '../api.ts';
import { thrownEnding } from '../endings.ts';
import type { Outcome } from '../messages.ts';
import type { Toolchain } from '../toolchain.ts';
import type { Configs } from './config.ts';
import { hasGlobalHooks, runGlobalHook } from './global-hooks.ts';
import { crashOutcome, worstOf } from './outcomes.ts';
import type { Survey } from './survey.ts';
import { Crash, type WorkerSlot } from './workers.ts';

/** Within the time that the daemon gives a cancelled run, with some left for a global teardown. */
const CANCEL_MS = 1200;

export interface Setting {
  jest: Jest;
  configs: Configs;
  toolchain: Toolchain;
  slots: readonly WorkerSlot[];
}

/** One run: its global set-up, its files on the workers, and its teardown. */
export class TestRun {
  readonly #setting: Setting;
  readonly #emit: (event: RunEvent) => void;
  readonly #busy = new Set<WorkerSlot>();
  readonly #outcomes = new Map<string, Outcome[]>();
  #isCancelled = false;
  #wasForced = false;

  constructor(setting: Setting, emit: (event: RunEvent) => void) {
    this.#setting = setting;
    this.#emit = emit;
  }

  /** Says whether this process is spent. What a global set-up has loaded or started lasts as long as it does. */
  async run(tests: Test[], survey: Survey): Promise<boolean> {
    const { jest, configs, toolchain, slots } = this.#setting;
    const queue = groupBy(tests, ({ path }) => path);
    const paths = queue.map(([{ path }]) => path);
    const projects = [...new Set(tests.map(({ context }) => context.config))];
    const work = (): Promise<unknown> =>
      Promise.all(slots.map((slot) => this.#work(slot, queue, survey)));
    if (!hasGlobalHooks([configs.globalConfig, ...projects])) {
      await work();
      return this.#wasForced;
    }

    const hook = (name: keyof Hooks): Promise<{ error: unknown } | void> =>
      runGlobalHook(name, jest, configs.globalConfig, projects, toolchain).catch(
        (error: unknown) => ({ error }),
      );
    const failure =
      (await hook('globalSetup')) ?? (await work().then(() => hook('globalTeardown')));
    // The teardown's inputs, and its failure, belong to tests that were reported already.
    for (const path of paths) {
      const { root } = toolchain;
      const own = failure
        ? [thrownEnding('global set-up', failure.error, relativeTo(root, path), root)]
        : [];
      if (this.#outcomes.has(path) || (failure && !this.#isCancelled))
        this.#report(path, own, survey);
    }
    return true;
  }

  cancel(): void {
    this.#isCancelled = true;
    setTimeout(() => {
      // Only the end of this process's group ends what a killed worker had started.
      this.#wasForced = this.#busy.size > 0;
      for (const slot of this.#busy) slot.stop();
    }, CANCEL_MS);
  }

  async #work(slot: WorkerSlot, queue: [Test, ...Test[]][], survey: Survey): Promise<void> {
    const { configs, toolchain } = this.#setting;
    for (let tests; !this.#isCancelled && (tests = queue.shift());) {
      const [{ path }] = tests;
      this.#emit({ type: 'started', file: relativeTo(toolchain.root, path) });
      const outcomes: Outcome[] = [];
      for (const { context } of tests) {
        const project = configs.configs.indexOf(context.config);
        this.#busy.add(slot);
        const outcome = await slot
          .run(project, path, survey.moduleMaps)
          .catch((error: unknown) => {
            if (error instanceof Crash) return crashOutcome(error, path, toolchain.root);
            throw error;
          })
          .finally(() => this.#busy.delete(slot));
        if (this.#wasForced) return;
        outcomes.push(outcome);
      }
      this.#outcomes.set(path, outcomes);
      this.#report(path, [], survey);
    }
  }

  #report(path: string, more: Ending[], { mockFolders }: Survey): void {
    const { toolchain } = this.#setting;
    const outcomes = this.#outcomes.get(path) ?? [];
    const usage = new UsageBuilder(toolchain.root);
    for (const { recorded } of outcomes) usage.merge(recorded);
    usage.inherit(toolchain);
    usage.add(mockFolders);
    if (outcomes.length === 0) usage.blind ??= NO_RECORD;
    const ending = worstOf([...outcomes.map((outcome) => outcome.ending), ...more]);
    this.#emit({
      type: 'ended',
      file: relativeTo(toolchain.root, path),
      ending,
      ...usage.finish(),
    });
  }
}
