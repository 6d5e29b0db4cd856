import { mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { stopDaemon } from '@affected/daemon/client';
import { execa } from 'execa';
import { afterAll, beforeAll, vi } from 'vitest';
import type { Files } from '../support/npm-workspace.ts';
import { Repo, type CallOptions } from '../support/repo.ts';
import { terminalEnv } from '../support/timed-command.ts';
import { gradleEnv } from './install.ts';

/** A first run downloads plugins. */
const SLOW_TEST_MS = 600_000;

/** One Gradle daemon for all the tests of a file, since it is slow to start. */
export class GradleDaemons {
  readonly folder = realpathSync(mkdtempSync(join(tmpdir(), 'affected-gradle-')));
  readonly roots: string[] = [];
  readonly #registry = join(this.folder, 'daemons');

  constructor() {
    vi.setConfig({ testTimeout: SLOW_TEST_MS });
    beforeAll(() => {
      // With a registry of their own, `--stop` ends these daemons alone.
      const GRADLE_OPTS = `-Dorg.gradle.daemon.registry.base=${this.#registry}`;
      for (const [name, value] of Object.entries({
        ...gradleEnv(),
        GRADLE_OPTS,
        LC_ALL: 'C.UTF-8',
      }))
        vi.stubEnv(name, value);
    });
    afterAll(async () => {
      for (const root of this.roots) await stopDaemon(root);
      await gradleIn(this.folder, ['--stop']);
      // A stopping daemon still writes to its registry.
      await vi.waitFor(() => rmSync(this.folder, { recursive: true, force: true }), 30_000);
    }, SLOW_TEST_MS);
  }

  soFar(): number {
    return this.#logs().length;
  }

  buildsSoFar(): number {
    const logs = this.#logs().map((file) => readFileSync(join(this.#registry, file), 'utf8'));
    return logs.join().match(/Received command: Build\{/g)?.length ?? 0;
  }

  async killBusy(): Promise<void> {
    const { stdout } = await gradleIn(this.folder, ['--status']);
    process.kill(Number(/(\d+) BUSY/.exec(stdout)?.[1]), 'SIGKILL');
  }

  #logs(): string[] {
    const files = readdirSync(this.#registry, { recursive: true, encoding: 'utf8' });
    return files.filter((file) => file.endsWith('.out.log'));
  }
}

/** One build for many tests, since its first run is slow. */
export class SharedBuild {
  readonly #root: string;
  readonly #files: Files;
  #repo: Repo | undefined;

  constructor(files: Files, { folder, roots }: GradleDaemons) {
    this.#files = files;
    this.#root = join(folder, `repo${roots.length}`);
    roots.push(this.#root);
  }

  /** For calls that must see no earlier run. */
  get unrecorded(): CallOptions {
    return { env: { AFFECTED_CACHE_DIR: `${this.#root}-unrecorded` } };
  }

  /** The repository as it was made, with these further files committed, in a new Claude session. */
  open(extra: Files = {}): Repo {
    const repo = (this.#repo ??= this.#create());
    repo.session = crypto.randomUUID();
    repo.git('reset', '--hard', 'made');
    repo.git('clean', '-d', '--force');
    repo.write(extra);
    repo.commit();
    return repo;
  }

  /** The same, with the record of every run gone. */
  openAnew(extra?: Files): Repo {
    const repo = this.open(extra);
    const state = repo.path('.git/affected');
    for (const name of readdirSync(state).filter((entry) => !entry.endsWith('tools')))
      rmSync(join(state, name), { recursive: true });
    return repo;
  }

  /** Runs Gradle as the user would. */
  gradle(...args: string[]) {
    return gradleIn(this.#root, args);
  }

  #create(): Repo {
    const repo = new Repo(this.#root);
    repo.write(this.#files);
    repo.git('init', '--initial-branch=main');
    repo.commit();
    repo.git('tag', 'made');
    repo.write({ '.git/affected/v1-tools/.keep': '' });
    return repo;
  }
}

function gradleIn(cwd: string, args: string[]) {
  return execa('gradle', args, { cwd, env: terminalEnv(), extendEnv: false, reject: false });
}
