import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { applyMutation, type Fault } from '../../recall/faults.ts';
import { interpreterOf } from '../../recall/python/interpreter.ts';
import { insertion, sitesOf, type Entry } from '../../recall/python/mutations.ts';
import { roleOf } from '../../recall/python/roles.ts';
import { seededRandom } from '../../recall/seeded-random.ts';
import { harmlessStatement, harmlessTopLevel } from '../python-edits.ts';

const TEST_FOLDER = /(^|\/)tests?\//;

/** The seed picks the places. The text is new in each run, so that no kept cache has seen it. */
export class HarmlessEdits {
  readonly #root: string;
  readonly #seed: number;
  readonly #functions: { file: string; entry: Entry }[];
  #serial = Date.now();

  constructor(root: string, trackedFiles: string[], seed: number) {
    this.#root = root;
    this.#seed = seed;
    const python = interpreterOf(root);
    this.#functions = trackedFiles
      .filter((file) => roleOf(file) === 'source' && !TEST_FOLDER.test(file))
      .flatMap((file) =>
        sitesOf(python, this.#read(file)).entries.map((entry) => ({ file, entry })),
      );
    if (this.#functions.length === 0) throw new Error(`Found no Python function in ${root}.`);
  }

  /** Every function is as likely as any other. */
  inFunctions(count: number): Fault[] {
    return this.#draw('body', this.#functions, count).map(({ file, entry }) =>
      applyMutation(
        'body',
        file,
        this.#read(file),
        insertion(entry, harmlessStatement(++this.#serial)),
      ),
    );
  }

  outsideFunctions(count: number): Fault[] {
    const files = [...new Set(this.#functions.map(({ file }) => file))];
    return this.#draw('value', files, count).map((file) => this.atEndOf(file));
  }

  atEndOf(file: string): Fault {
    const source = this.#read(file);
    const text = harmlessTopLevel(++this.#serial);
    return applyMutation('value', file, source, { start: source.length, end: source.length, text });
  }

  #draw<T>(name: string, choices: T[], count: number): T[] {
    const random = seededRandom(`${this.#seed}:${name}`);
    return Array.from({ length: count }, () => choices[random(choices.length)] as T);
  }

  #read(file: string): string {
    return readFileSync(join(this.#root, file), 'utf8');
  }
}
