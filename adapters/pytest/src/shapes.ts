import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { digest, OUTLINE, type RunContext, type Shape, type WorkspaceView } from '@affected/core';
import { Pool, Resident } from '@affected/process';
import * as z from 'zod';
import type { Interpreter } from './interpreter.ts';

const partsSchema = z.array(z.tuple([z.string(), z.string(), z.string(), z.number()]));
type Parts = z.infer<typeof partsSchema>;

/** Splits source files with the project's own Python, which alone knows what compiles. */
export class Shapes {
  readonly #splitters = new Pool<{ resident: Resident }>();
  readonly #known = new Map<string, { source: string; parts: Promise<Parts | undefined> }>();

  async shapeOf(
    file: string,
    view: WorkspaceView,
    interpreter: Interpreter,
    context: RunContext,
  ): Promise<Shape | undefined> {
    const parts = await this.#partsOf(file, view, interpreter, context);
    return (
      parts && Object.fromEntries(parts.map(([key, own, name]) => [key, { digest: own, name }]))
    );
  }

  /** The outline and the functions that start on these lines. Nothing, if one is not in the source. */
  async partsEntered(
    file: string,
    lines: readonly number[],
    view: WorkspaceView,
    interpreter: Interpreter,
    context: RunContext,
  ): Promise<Record<string, string> | undefined> {
    const entered = new Set(lines);
    const parts = (await this.#partsOf(file, view, interpreter, context))?.filter(
      ([key, , , line]) => key === OUTLINE || entered.has(line),
    );
    const isWhole = parts && new Set(parts.map(([, , , line]) => line)).size === entered.size + 1;
    return isWhole ? Object.fromEntries(parts.map(([key, own]) => [key, own])) : undefined;
  }

  close(): Promise<void> {
    return this.#splitters.close();
  }

  #partsOf(
    file: string,
    view: WorkspaceView,
    interpreter: Interpreter,
    context: RunContext,
  ): Promise<Parts | undefined> {
    const key = `${interpreter.version} ${file}`;
    const source = view.digest(`file:${file}`);
    let known = this.#known.get(key);
    if (known?.source !== source) {
      const parts = this.#split(file, source, view, interpreter, context).catch(
        () => void this.#known.delete(key),
      );
      known = { source, parts };
      this.#known.set(key, known);
    }
    return known.parts;
  }

  async #split(
    file: string,
    source: string,
    view: WorkspaceView,
    { executable, version }: Interpreter,
    context: RunContext,
  ): Promise<Parts | undefined> {
    const note = `python shape ${version} ${source}`;
    const stored = view.notes.read(note, partsSchema);
    if (stored) return stored;
    const bytes = await readFile(join(view.root, file));
    if (digest(bytes) !== source) throw new Error(`${file} has changed since the sweep`);
    const parts = await this.#splitters.use(
      { dir: version, key: version, setting: '' },
      () => ({
        resident: new Resident('Python', 'python/serve_shapes.py', view.root, context, executable),
      }),
      ({ resident }) => resident.call('split', bytes.toString('base64'), partsSchema.nullable()),
    );
    if (parts) view.notes.write(note, parts);
    return parts ?? undefined;
  }
}
