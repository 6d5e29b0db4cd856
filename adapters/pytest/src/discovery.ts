import { join } from 'node:path';
import {
  digestOf,
  isOutside,
  relativeTo,
  splitInput,
  type Input,
  type Memo,
  type RunContext,
} from '@affected/core';
import * as z from 'zod';
import { errorSchema, type PythonEvent } from './protocol.ts';
import type { Runner } from './runner.ts';
import { configInputsOf, usageOf, wholeInputsOf } from './usage.ts';
import type { Workspace } from './workspace.ts';

const foundSchema = z.object({
  files: z.array(z.object({ file: z.string(), isAlsoSource: z.boolean() })),
  problems: z.array(errorSchema),
  workers: z.number(),
  importsByPath: z.boolean(),
  /** The project's code that ran meanwhile. Any of it can feed a `collect_ignore` or a hook. */
  code: z.array(
    z.object({ file: z.string(), source: z.string(), parts: z.record(z.string(), z.string()) }),
  ),
});
export type Found = z.infer<typeof foundSchema>;

/** Has pytest find a project's test files, and keeps the list for as long as what it used holds. */
export class Discovery {
  readonly #workspace: Workspace;
  readonly #runner: Runner;
  readonly #dir: string;
  readonly #others: string[];
  readonly #context: RunContext;
  readonly #memo: Memo<Found>;

  /** `others` are the folders that it must leave alone. */
  constructor(workspace: Workspace, runner: Runner, others: string[]) {
    const { module } = runner.project;
    this.#workspace = workspace;
    this.#runner = runner;
    this.#dir = module.dir;
    this.#others = others;
    this.#context = workspace.view.contextOf(module);
    const key = `pytest ${module.dir} ${digestOf(others)}`;
    this.#memo = workspace.view.memo(key, this.#context, foundSchema);
  }

  get known(): boolean {
    return this.#memo.known;
  }

  async find(): Promise<Found> {
    const { version, installed } = await this.#runner.interpreter(this.#context);
    let isFresh = false;
    const get = (): Promise<Found> =>
      this.#memo.get(() => ((isFresh = true), this.#ask()), version + installed);
    const found = await get();
    if (isFresh || (await this.#holds(found))) return found;
    // A memo knows only bytes. Storing under another setting is how it forgets.
    await this.#memo.get(() => Promise.resolve({ value: found, inputs: [] }), 'outdated');
    return get();
  }

  async #holds({ code }: Found): Promise<boolean> {
    for (const { file, source, parts } of code) {
      if (this.#workspace.view.digest(`file:${file}`) === source) continue;
      const shape = await this.#runner.shapeOf(file, this.#context);
      if (Object.entries(parts).some(([key, digest]) => shape?.[key]?.digest !== digest))
        return false;
    }
    return true;
  }

  async #ask(): Promise<{ value: Found; inputs: Input[] }> {
    const { view } = this.#workspace;
    const { root } = view;
    const events: PythonEvent[] = [];
    const { workers, exit } = await this.#runner.serve(this.#context, {
      method: 'list',
      argument: () => ({ others: this.#others.map((dir) => join(root, dir)) }),
      onEvent: (event) => events.push(event),
    });
    const [answer, late] = events.filter(
      (event) => event.type === 'listed' || event.type === 'broken',
    );
    if (!answer) throw new Error(`pytest ${exit ?? 'stopped'} while it looked for tests`);
    const listed =
      answer.type === 'listed'
        ? answer
        : { files: [], problems: [answer.error], importsByPath: false };
    const { problems, importsByPath } = listed;
    // pytest checks for these only after it has collected.
    if (late?.type === 'broken' && late.error.text.includes('Unknown config option'))
      problems.push(late.error);
    const files = listed.files.map(({ path, isAlsoSource }) => ({
      file: relativeTo(root, path),
      isAlsoSource,
    }));

    const used = await usageOf(answer.usage, root, this.#runner.partsFinder(this.#context));
    const code = used.code.map(({ file, parts }) => ({
      file,
      parts,
      source: view.digest(`file:${file}`),
    }));
    const written = new Set(used.outputs);
    const inputs = used.inputs.filter((input) => {
      const [, subject] = splitInput(input);
      return !isOutside(subject) && !written.has(subject);
    });
    if (used.blind) inputs.push('env:*');
    // An error can rest on a file that never got to run.
    const failed = problems.flatMap(({ frames }) =>
      frames.map(({ path }): Input => `file:${relativeTo(root, path)}`),
    );
    if (problems.length > 0) inputs.push(...wholeInputsOf(answer.usage, root), ...failed);
    return {
      value: { files, problems, workers, importsByPath, code },
      inputs: [...inputs, ...configInputsOf(this.#dir)],
    };
  }
}
