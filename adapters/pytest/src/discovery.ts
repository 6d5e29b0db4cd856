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
import { enteredAmong, shapeFrom, storedParts } from './shapes.ts';
import { configInputsOf, readInputsOf, wholeInputsOf } from './usage.ts';
import type { Workspace } from './workspace.ts';

const foundSchema = z.object({
  files: z.array(z.object({ file: z.string(), isAlsoSource: z.boolean() })),
  problems: z.array(errorSchema),
  workers: z.number(),
  importsByPath: z.boolean(),
  /** The project's code that ran meanwhile. Any of it can feed a `collect_ignore` or a hook. */
  code: z.array(z.object({ file: z.string(), source: z.string(), lines: z.array(z.number()) })),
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
    if (isFresh || (await this.#holds(found, version))) return found;
    // A memo knows only bytes. Storing under another setting is how it forgets.
    await this.#memo.get(() => Promise.resolve({ value: found, inputs: [] }), 'outdated');
    return get();
  }

  /** The earlier bytes were split if a test has run on them, so listing itself splits nothing. */
  async #holds({ code }: Found, version: string): Promise<boolean> {
    const { view } = this.#workspace;
    for (const { file, source, lines } of code) {
      if (view.digest(`file:${file}`) === source) continue;
      const before = enteredAmong(storedParts(view, version, source), lines);
      if (!before) return false;
      const now = shapeFrom((await this.#runner.partsOf(file, this.#context)) ?? []);
      if (Object.entries(before).some(([key, digest]) => now[key]?.digest !== digest)) return false;
    }
    return true;
  }

  async #ask(): Promise<{ value: Found; inputs: Input[] }> {
    const { view } = this.#workspace;
    const { root } = view;
    const events: PythonEvent[] = [];
    const startedAtMs = Date.now();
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

    const { usage } = answer;
    const written = new Set(usage.outputs.map((path) => relativeTo(root, path)));
    const counts = (path: string): boolean => !isOutside(path) && !written.has(path);
    const inputs = readInputsOf(usage, root).filter((input) => counts(splitInput(input)[1]));
    if (usage.blind) inputs.push('env:*');
    const code: Found['code'] = [];
    for (const [path, lines] of usage.code) {
      const file = relativeTo(root, path);
      if (!counts(file)) continue;
      if (lines && view.writtenAtMs(file) < startedAtMs)
        code.push({ file, lines, source: view.digest(`file:${file}`) });
      else inputs.push(`file:${file}`);
    }
    // An error can rest on a file that never got to run.
    const failed = problems.flatMap(({ frames }) =>
      frames.map(({ path }): Input => `file:${relativeTo(root, path)}`),
    );
    if (problems.length > 0) inputs.push(...wholeInputsOf(usage, root), ...failed);
    return {
      value: { files, problems, workers, importsByPath, code },
      inputs: [...inputs, ...configInputsOf(this.#dir)],
    };
  }
}
