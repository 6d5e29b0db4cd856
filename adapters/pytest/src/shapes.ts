import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { digest, OUTLINE, type RunContext, type Shape, type WorkspaceView } from '@affected/core';
import { Pool, Resident } from '@affected/process';
import * as z from 'zod';
import type { Interpreter } from './interpreter.ts';

/** Each with its key, digest, name and first line. */
const partsSchema = z.array(z.tuple([z.string(), z.string(), z.string(), z.number()]));
export type Parts = z.infer<typeof partsSchema>;

/** Splits source files with the project's own Python, which alone knows what compiles. */
export class Shapes {
  readonly #splitters = new Pool<{ resident: Resident }>();
  readonly #known = new Map<string, { source: string; parts: Promise<Parts | undefined> }>();

  /** Nothing, if the file does not compile. */
  partsOf(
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

  close(): Promise<void> {
    return this.#splitters.close();
  }

  async #split(
    file: string,
    source: string,
    view: WorkspaceView,
    { executable, version }: Interpreter,
    context: RunContext,
  ): Promise<Parts | undefined> {
    const stored = storedParts(view, version, source);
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
    if (parts) view.notes.write(noteOf(version, source), parts);
    return parts ?? undefined;
  }
}

/** The parts of the bytes with this digest, if they were ever split. */
export function storedParts(
  view: WorkspaceView,
  version: string,
  source: string,
): Parts | undefined {
  return view.notes.read(noteOf(version, source), partsSchema);
}

export function shapeFrom(parts: Parts): Shape {
  return Object.fromEntries(parts.map(([key, own, name]) => [key, { digest: own, name }]));
}

/** The outline and the functions that start on these lines. Nothing, if one is not in the source. */
export function enteredAmong(
  parts: Parts | undefined,
  lines: readonly number[],
): Record<string, string> | undefined {
  const entered = new Set(lines);
  const own = parts?.filter(([key, , , line]) => key === OUTLINE || entered.has(line));
  const isWhole = own && new Set(own.map(([, , , line]) => line)).size === entered.size + 1;
  return isWhole ? Object.fromEntries(own.map(([key, hash]) => [key, hash])) : undefined;
}

function noteOf(version: string, source: string): string {
  return `python shape ${version} ${source}`;
}
