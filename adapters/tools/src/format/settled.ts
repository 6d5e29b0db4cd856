import {
  childOf,
  digest,
  digestOf,
  lineageOf,
  parentOf,
  perObject,
  type Formatter,
  type RunContext,
  type WorkspaceView,
} from '@affected/core';
import { installRecordsIn } from '@affected/workspace';
import { findProgram, findPythonProgram, identityOf } from '../project/programs.ts';
import { PRETTIER_CONFIGS } from './prettier.ts';

/** The epoch stands for every other config. */
const UNCOUNTED = [...PRETTIER_CONFIGS, '.prettierignore', '.editorconfig', '.gitignore'];

/** Spares a formatter the texts that it left as they were, since each run asks about every changed file. */
export class Settled implements Formatter {
  readonly #formatter: Formatter;
  /** Per file, a digest of its latest settled text and of all else that decided. */
  readonly #settled = new Map<string, string>();
  readonly #settings = perObject<RunContext, Map<string, string>>(() => new Map());

  constructor(formatter: Formatter) {
    this.#formatter = formatter;
  }

  nameFor(file: string, view: WorkspaceView): string | undefined {
    return this.#formatter.nameFor(file, view);
  }

  async format(
    file: string,
    text: string,
    context: RunContext,
    view: WorkspaceView,
  ): Promise<string> {
    const [folder, name = ''] = [parentOf(file), this.nameFor(file, view)];
    const setting = this.#settings(context).getOrInsertComputed(`${name} ${folder}`, () => {
      const call = { view, context };
      const program = /\.pyi?$/.test(file)
        ? findPythonProgram(name, folder, call)
        : findProgram(name.toLowerCase(), call);
      const configs = lineageOf(folder)
        .flatMap((dir) => UNCOUNTED.map((config) => childOf(dir, config)))
        .filter((path) => view.files.has(path));
      const digests = [...configs, ...installRecordsIn('.')].map((path) =>
        view.digest(`file:${path}`),
      );
      return digestOf([
        name,
        context.epoch,
        context.env,
        identityOf(program, folder, call),
        digests,
      ]);
    });
    const key = digest(setting + text);
    if (this.#settled.get(file) === key) return text;
    const formatted = await this.#formatter.format(file, text, context, view);
    if (formatted === text) this.#settled.set(file, key);
    return formatted;
  }

  close(): Promise<void> {
    return this.#formatter.close();
  }
}
