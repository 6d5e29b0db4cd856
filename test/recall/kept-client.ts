import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { AffectedClient } from '../support/affected-client.ts';
import type { Repository } from './repository.ts';

/** The other side runs only tests, so the linters and type checks of a repository are left out. */
export const RUN_TESTS = ['run', '--json', '-t', 'test'];

/** `affected` with a cache that outlives the script, so that a benchmark can follow a recall run. */
export class KeptClient extends AffectedClient {
  readonly #cache: string;
  readonly #stamp: string;

  constructor({ root, keptFolder }: Repository, env: Record<string, string> = {}) {
    const cache = join(keptFolder, 'affected');
    super(root, { ...env, AFFECTED_CACHE_DIR: cache });
    this.#cache = cache;
    this.#stamp = join(this.#cache, 'complete');
  }

  /** Whether the kept cache has seen a whole run. */
  get hasLearnt(): boolean {
    return existsSync(this.#stamp);
  }

  /** Does `fullRun` with no daemon and an empty cache. */
  async learn<T>(fullRun: () => Promise<T>): Promise<T> {
    await this.stopDaemon();
    rmSync(this.#cache, { recursive: true, force: true });
    const result = await fullRun();
    mkdirSync(this.#cache, { recursive: true });
    writeFileSync(this.#stamp, '');
    return result;
  }
}
