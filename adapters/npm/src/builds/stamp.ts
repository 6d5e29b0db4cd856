import { existsSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { digest, digestOf, relativeTo, type Usage, type WorkspaceView } from '@affected/core';
import * as z from 'zod';
import type { Build } from './build.ts';
import type { BuildInputs } from './inputs.ts';

/**
 * One run of a build. It leaves a stamp of its sources among its inputs: a build may write where
 * nobody said it would, so an earlier run must not hold again when an edit is undone.
 */
export class StampedRun {
  readonly #view: WorkspaceView;
  readonly #inputs: BuildInputs;
  readonly #id: string;
  readonly #stamp: string;
  readonly #before: { file: string; digest: string; writtenAtMs: number }[];

  constructor(view: WorkspaceView, { key, outputs }: Build, inputs: BuildInputs) {
    this.#view = view;
    this.#inputs = inputs;
    this.#id = digestOf([view.root, key]);
    this.#stamp = join(view.cacheDir, 'builds', Buffer.from(this.#id).toString('hex'));
    this.#before = inputs.sources.map((file) => ({
      file,
      digest: view.digest(`file:${file}`),
      writtenAtMs: view.writtenAtMs(file),
    }));
    // Nothing else would show that such a build was stopped halfway.
    if (outputs.length === 0) rmSync(this.#stamp, { force: true });
  }

  finish(hasPassed: boolean): Usage {
    rmSync(this.#stamp, { force: true });
    // The stamp's folder would bring back a repository that was deleted.
    if (hasPassed && existsSync(this.#view.root)) {
      mkdirSync(dirname(this.#stamp), { recursive: true });
      writeFileSync(this.#stamp, digestOf(this.#before.map((one) => [one.file, one.digest])));
    }
    const stamp = relativeTo(this.#view.root, this.#stamp);
    return {
      inputs: [...this.#inputs.inputs, `file:${stamp}`],
      code: [],
      outputs: [stamp, ...this.#inputs.homes, ...this.#regenerated()],
      // Even a test file can be what the compiler rejects.
      blind: hasPassed ? undefined : 'did not build',
    };
  }

  /** The sources that it writes itself, such as a version file: written in two runs, and now unchanged. */
  #regenerated(): string[] {
    const { root, notes } = this.#view;
    const written = this.#before.filter(({ file, writtenAtMs }) => {
      const stats = statSync(join(root, file), { throwIfNoEntry: false });
      return stats?.isFile() && stats.ctimeMs !== writtenAtMs;
    });
    const key = `written by ${this.#id}`;
    const earlier = notes.read(key, z.array(z.string())) ?? [];
    notes.write(
      key,
      written.map(({ file }) => file),
    );
    return written
      .filter(({ file }) => earlier.includes(file))
      .filter((one) => digest(readFileSync(join(root, one.file))) === one.digest)
      .map(({ file }) => file);
  }
}
