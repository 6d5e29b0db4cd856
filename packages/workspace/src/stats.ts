import { statSync, type Stats } from 'node:fs';

/** What changes whenever a path is written. All are 0 for one that is absent. */
export type Stamp = Pick<Stats, 'ino' | 'size' | 'mtimeMs' | 'ctimeMs'>;

export const ABSENT: Stamp = { ino: 0, size: 0, mtimeMs: 0, ctimeMs: 0 };

/** Any path can vanish or be forbidden at any moment. */
export function stat(absolute: string): Stats | undefined {
  try {
    return statSync(absolute, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

export function isSameStamp(a: Stamp, b: Stamp): boolean {
  return a.ctimeMs === b.ctimeMs && a.mtimeMs === b.mtimeMs && a.size === b.size && a.ino === b.ino;
}

/** Stamps in memory that two threads share. Each counts only in the round in which it was taken. */
export class SharedStamps {
  readonly buffer: SharedArrayBuffer;
  readonly capacity: number;
  readonly #fields: Float64Array;
  readonly #rounds: Int32Array;

  static withRoomFor(count: number): SharedStamps {
    return new SharedStamps(new SharedArrayBuffer(count * (4 * 8 + 4)));
  }

  constructor(buffer: SharedArrayBuffer) {
    this.buffer = buffer;
    this.capacity = buffer.byteLength / (4 * 8 + 4);
    this.#fields = new Float64Array(buffer, 0, 4 * this.capacity);
    this.#rounds = new Int32Array(buffer, this.#fields.byteLength);
  }

  put(index: number, round: number, { ino, size, mtimeMs, ctimeMs }: Stamp): void {
    const [fields, at] = [this.#fields, 4 * index];
    fields[at] = ino;
    fields[at + 1] = size;
    fields[at + 2] = mtimeMs;
    fields[at + 3] = ctimeMs;
    Atomics.store(this.#rounds, index, round);
  }

  has(index: number, round: number, { ino, size, mtimeMs, ctimeMs }: Stamp): boolean {
    const [fields, at] = [this.#fields, 4 * index];
    return (
      Atomics.load(this.#rounds, index) === round &&
      fields[at] === ino &&
      fields[at + 1] === size &&
      fields[at + 2] === mtimeMs &&
      fields[at + 3] === ctimeMs
    );
  }
}
