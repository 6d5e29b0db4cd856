// A resident process that runs the node:test files of its working directory, each in a process of its own.
import { join, resolve } from 'node:path';
import { pathInputs, type Shape } from '@affected/core';
import pLimit from 'p-limit';
import { NODE_VARIABLES } from '../hosted/inputs.ts';
import type { OpenRequest, RunEvent, RunRequest } from '../hosted/protocol.ts';
import { serveHost, type RunnerHost } from '../hosted/serve-host.ts';
import { NO_RECORD, UsageBuilder, type Recorded } from '../hosted/usage.ts';
import { preloadsCode } from '../processes/loaders.ts';
import { recordsIn } from '../processes/record.ts';
import type { Line } from '../processes/report.ts';
import { textOf } from '../processes/uncompiled.ts';
import { ProcessUsages } from '../processes/usage.ts';
import { shapeOf, type Format } from '../shape.ts';
import { runNode } from './child.ts';
import { endingOf } from './endings.ts';
import {
  envFilesIn,
  flagsForCompiling,
  flagsForOneFile,
  hasUnknownLoader,
  parallelismOf,
} from './flags.ts';

const ours = (name: string): string => join(import.meta.dirname, name);

class Host implements RunnerHost {
  readonly #root: string;
  readonly #flags: string[];
  readonly #parallelism: number;
  readonly #usages: ProcessUsages;
  #abort = new AbortController();

  constructor({ root, nodeArgs, concurrency }: OpenRequest) {
    this.#root = root;
    this.#flags = flagsForOneFile(nodeArgs);
    this.#parallelism = parallelismOf(nodeArgs, concurrency);
    this.#usages = new ProcessUsages(root);
  }

  refresh(): boolean {
    return true;
  }

  async shape(file: string, variant: string): Promise<Shape | undefined> {
    const format = variant as Format;
    return shapeOf(await this.#compile(join(this.#root, file), format), format, this.#root);
  }

  async run({ files }: RunRequest, emit: (event: RunEvent) => void): Promise<boolean> {
    const { signal } = (this.#abort = new AbortController());
    const flags = [
      `--require=${ours('node-probe.cjs')}`,
      `--test-reporter=${ours('node-test-reporter.js')}`,
      ...this.#flags,
    ];
    let hasStrays = false;
    await pLimit(this.#parallelism).map(files, async (file) => {
      if (signal.aborted) return;
      emit({ type: 'started', file });
      const finished = await runNode([...flags, join(this.#root, file)], signal);
      const recorded = this.#usageOf(file, finished.lines);
      hasStrays ||= recorded.usage.blind !== undefined;
      if (!signal.aborted)
        emit({ type: 'ended', file, ending: endingOf(finished, file, this.#root), ...recorded });
    });
    // Only the end of this process's group ends the children that a test left behind.
    return hasStrays;
  }

  cancel(): void {
    this.#abort.abort();
  }

  #usageOf(testFile: string, lines: readonly Line[]): Recorded {
    const root = this.#root;
    const usage = new UsageBuilder(root);
    usage.add([...NODE_VARIABLES, 'env:TSX*', 'env:ESBUILD*', `file:${testFile}`]);
    for (const path of envFilesIn(this.#flags)) usage.add(pathInputs('file', resolve(path), root));
    const preloads = process.env.NODE_OPTIONS?.replace(/(loader) +/g, '$1=').split(' ') ?? [];
    if (hasUnknownLoader([...this.#flags, ...preloads])) usage.blind = 'has a loader of its own';
    if (preloads.some((flag) => /^(-r|--require)\b/.test(flag)))
      usage.blind = 'has code preloaded by NODE_OPTIONS';

    const records = recordsIn(lines);
    if (records) {
      const testPath = join(root, testFile);
      this.#usages.add(usage, records.own, ({ path, format }) =>
        path === testPath ? undefined : format,
      );
      this.#usages.addChildren(usage, records.children);
    } else usage.blind ??= NO_RECORD;
    return usage.finish();
  }

  async #compile(path: string, format: Format): Promise<string | undefined> {
    const flags = flagsForCompiling(this.#flags);
    if (/\.[cm]?js$/.test(path) && !preloadsCode(flags)) return textOf(path, format);
    const { lines } = await runNode([...flags, ours('node-test-compile.js'), path, format]);
    return lines.find((line) => line.type === 'compiled')?.code;
  }
}

serveHost((request) => Promise.resolve(new Host(request)));
