import { factSchema, shapeSchema } from '@affected/core/schemas';
import {
  digestOf,
  type CodeFact,
  type Fact,
  type Memo,
  type RunContext,
  type Schema,
  type Shape,
} from '@affected/core';
import * as z from 'zod';
import type { State } from './state.ts';

const storedMemo = z.object({
  facts: z.array(factSchema),
  setting: z.string(),
  value: z.unknown(),
});
const SHAPES_KEPT = 1000;

/** Answers that take a runner to compute, kept so that most checks start none. */
export class Memos {
  readonly #state: State;
  readonly #answers = new Map<string, z.infer<typeof storedMemo>>();
  readonly #shapes = new Map<string, Promise<Shape | undefined>>();

  constructor(state: State) {
    this.#state = state;
  }

  memo<T>(name: string, { env, node }: RunContext, schema: Schema<T>): Memo<T> {
    const { store, disk, observer } = this.#state;
    const key = `${name} ${node.version}`;
    if (!this.#answers.has(key)) {
      const stored = store.read('memos', key, storedMemo);
      if (stored && schema.safeParse(stored.value).success) this.#answers.set(key, stored);
    }
    const isKnown = (): boolean => this.#answers.has(key);
    return {
      get known() {
        return isKnown();
      },
      get: async (compute, setting = '') => {
        const known = this.#answers.get(key);
        if (
          known?.setting === setting &&
          known.facts.every(([input, digest]) => observer.digest(input, env) === digest)
        ) {
          return known.value as T;
        }
        const mark = disk.mark();
        const { value, inputs } = await compute();
        if (this.#state.touched(inputs, mark).length === 0) {
          const answer = {
            facts: inputs.map((input): Fact => [input, observer.digest(input, env)]),
            setting,
            value,
          };
          this.#answers.set(key, answer);
          store.write('memos', key, answer);
        }
        return value;
      },
    };
  }

  /** The shape of a file's present bytes. `setting` stands for all else that decides how it compiles. */
  shape(
    code: CodeFact,
    setting: string,
    compute: () => Promise<Shape | undefined>,
  ): Promise<Shape | undefined> {
    const key = digestOf([setting, code.file, code.variant, this.#state.disk.contentOf(code.file)]);
    let shape = this.#shapes.get(key);
    if (!shape) {
      if (this.#shapes.size >= SHAPES_KEPT) this.#shapes.clear();
      shape = this.#loadShape(key, code.file, compute);
      this.#shapes.set(key, shape);
    }
    return shape;
  }

  async #loadShape(
    key: string,
    file: string,
    compute: () => Promise<Shape | undefined>,
  ): Promise<Shape | undefined> {
    const { store, disk } = this.#state;
    const stored = store.read('shapes', key, shapeSchema);
    if (stored) return stored;
    const mark = disk.mark();
    const shape = await compute().catch(() => undefined);
    if (shape && this.#state.touched([`file:${file}`], mark).length === 0) {
      store.write('shapes', key, shape);
      return shape;
    }
    // The runner may have seen other bytes, or have been in trouble. The next plan asks again.
    setImmediate(() => this.#shapes.delete(key));
    return undefined;
  }
}
