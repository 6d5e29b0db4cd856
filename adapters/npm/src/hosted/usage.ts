import {
  pathInputs,
  relativeTo,
  USES_SERVICE,
  type CodeUse,
  type Input,
  type Usage,
} from '@affected/core';
import type { Access } from '@affected/process/recorder/access';
import { SCRIPT } from '../source.ts';

export const NO_RECORD = 'ended without a record';

export interface Recorded {
  usage: Usage;
  /** The files named on its children's command lines. */
  spawned: string[];
  /** It had a Node.js child that was recorded. */
  startsNode?: boolean | undefined;
}

/** What a process used on behalf of all its tests. */
export interface Inheritance {
  shared: Iterable<Input>;
  outputs: Iterable<string>;
  blind?: string | undefined;
  usesService?: boolean | undefined;
}

/** Gathers what one test file used. */
export class UsageBuilder {
  blind: string | undefined;
  startsNode = false;
  readonly code: CodeUse[] = [];
  readonly #root: string;
  readonly #inputs = new Set<Input>();
  readonly #outputs = new Set<string>();
  readonly #spawned = new Set<string>();
  #usesService = false;

  constructor(root: string) {
    this.#root = root;
  }

  add(inputs: Iterable<Input>): void {
    for (const input of inputs) this.#inputs.add(input);
  }

  has(input: Input): boolean {
    return this.#inputs.has(input);
  }

  inherit({ shared, outputs, blind, usesService = false }: Inheritance): void {
    this.add(shared);
    for (const path of outputs) this.#outputs.add(path);
    if (blind !== USES_SERVICE) this.blind ??= blind;
    this.#usesService ||= usesService;
  }

  /** Takes in another run of the same file. */
  merge({ usage, spawned, startsNode = false }: Recorded): void {
    this.startsNode ||= startsNode;
    this.inherit({ ...usage, shared: usage.inputs });
    this.code.push(...usage.code);
    for (const path of spawned) this.#spawned.add(path);
  }

  note(access: Access): void {
    if (access.kind === 'env') this.#inputs.add(`env:${access.name}`);
    else if (access.kind === 'write') this.#outputs.add(relativeTo(this.#root, access.path));
    else if (access.kind !== 'blind') this.add(pathInputs(access.kind, access.path, this.#root));
    else if (access.why === USES_SERVICE) this.#usesService = true;
    else {
      this.blind ??= access.why;
      for (const path of (access.paths ?? []).filter((named) => SCRIPT.test(named))) {
        this.#spawned.add(relativeTo(this.#root, path));
        this.note({ kind: 'file', path });
      }
    }
  }

  finish(): Recorded {
    // A copy of all variables is one input, not one for each.
    const inputs = [...this.#inputs].filter(
      (input) => !this.has('env:*') || !input.startsWith('env:') || input === 'env:*',
    );
    const usage: Usage = {
      inputs,
      code: this.code.toSorted((a, b) => (a.file < b.file ? -1 : 1)),
      outputs: [...this.#outputs],
      // Any other cause goes first, as a child may be that service.
      blind: this.blind ?? (this.#usesService ? USES_SERVICE : undefined),
      usesService: this.#usesService || undefined,
    };
    return { usage, spawned: [...this.#spawned], startsNode: this.startsNode };
  }
}
