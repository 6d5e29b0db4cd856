import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { UserError, type Input, type RunContext, type WorkspaceView } from '@affected/core';
import { Resident } from '@affected/process';
import type * as z from 'zod';
import type { Interpreter } from './interpreter.ts';
import type { Packages } from './layout.ts';
import { packageOf } from './lessons.ts';
import type { Sources } from './projects.ts';
import {
  eventSchema,
  openedSchema,
  preloadedSchema,
  servedSchema,
  type PythonError,
  type PythonEvent,
} from './protocol.ts';
import { wholeInputsOf } from './usage.ts';

const START_MS = 120_000;

/** pytest rejected its config, or a plugin failed to load. */
export class ConfigError extends Error {
  readonly error: PythonError;

  constructor(error: PythonError) {
    super(error.text);
    this.error = error;
  }
}

/** A warm pytest that holds no project code but its plugins, and forks for each request. */
export class Parent {
  readonly resident: Resident;
  /** Resolves to how many files the project's config runs at once. */
  readonly opened: Promise<number>;
  /** What it has loaded or read, which each fork inherits. */
  readonly #held = new Map<Input, string>();
  readonly #preloaded = new Set<string>();

  constructor(
    view: WorkspaceView,
    dir: string,
    { packages, others }: Sources,
    { executable }: Interpreter,
    context: RunContext,
  ) {
    const { root } = view;
    // Bytecode must lie where stale copies are looked for.
    const env = Object.fromEntries(
      Object.entries(context.env).filter(([name]) => name !== 'PYTHONPYCACHEPREFIX'),
    );
    this.resident = new Resident(
      'pytest',
      'python/serve_pytest.py',
      join(root, dir),
      { ...context, env },
      executable,
    );
    const absolute = (list: Packages): string[][] =>
      list.map(([name, folder]) => [name, join(root, folder)]);
    const request = { root, packages: absolute(packages), others: absolute(others) };
    this.opened = this.resident.call('open', request, openedSchema).then((opened) => {
      if ('trouble' in opened) throw new UserError(opened.trouble);
      if ('error' in opened) throw new ConfigError(opened.error);
      // A process that is ended by force cannot clear up.
      void this.resident.group.exited
        .then(() => rmSync(opened.temp, { recursive: true, force: true }))
        .catch(() => {});
      this.#hold(view, wholeInputsOf(opened.usage, root));
      return opened.workers;
    });
    void this.resident.group.killUnless(this.opened, START_MS);
  }

  /** A project file of the same name could take a preloaded library's place. */
  get preloadInputs(): Input[] {
    return [...new Set([...this.#preloaded].map(packageOf))].map((name): Input => `named:${name}`);
  }

  /** What has changed since the process took it in. */
  staleInputs(view: WorkspaceView): Input[] {
    return [...this.#held]
      .filter(([input, digest]) => view.digest(input) !== digest)
      .map(([input]) => input);
  }

  /** Returns a library that spoiled the process, if one did. */
  async preload(view: WorkspaceView, names: readonly string[]): Promise<string | undefined> {
    const fresh = names.filter((name) => !this.#preloaded.has(name));
    if (fresh.length === 0) return undefined;
    for (const name of fresh) this.#preloaded.add(name);
    this.#hold(view, this.preloadInputs);
    const preloaded = await this.resident.call('preload', fresh, preloadedSchema);
    this.#hold(view, wholeInputsOf(preloaded.usage, view.root));
    return preloaded.spoiledBy ?? undefined;
  }

  request(
    method: 'list' | 'run',
    argument: object,
    onEvent: (event: PythonEvent) => void,
  ): Promise<z.infer<typeof servedSchema>> {
    return this.resident.call(method, argument, servedSchema, (event) =>
      onEvent(eventSchema.parse(event)),
    );
  }

  #hold(view: WorkspaceView, inputs: readonly Input[]): void {
    for (const input of inputs)
      if (!input.startsWith('env:') && !this.#held.has(input))
        this.#held.set(input, view.digest(input));
  }
}
