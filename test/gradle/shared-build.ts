import { mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { afterAll, beforeAll, vi } from 'vitest';
import type { Files } from '../support/npm-workspace.ts';
import { Repo, type CallOptions } from '../support/repo.ts';
import { terminalEnv } from '../support/timed-command.ts';
import { gradleEnv } from './install.ts';

/** A first run downloads plugins. */
const SLOW_TEST_MS = 600_000;

/** One build and one Gradle daemon for all the tests of a file, since both are slow to start. */
export class SharedBuild {
  readonly #folder = realpathSync(mkdtempSync(join(tmpdir(), 'affected-gradle-')));
  readonly #daemons = join(this.#folder, 'daemons');
  readonly #files: Files;
  #repo: Repo | undefined;

  constructor(files: Files) {
    this.#files = files;
    vi.setConfig({ testTimeout: SLOW_TEST_MS });
    beforeAll(() => {
      // With a registry of their own, `--stop` ends these daemons alone.
      const GRADLE_OPTS = `-Dorg.gradle.daemon.registry.base=${this.#daemons}`;
      for (const [name, value] of Object.entries({ ...gradleEnv(), GRADLE_OPTS }))
        vi.stubEnv(name, value);
    });
    afterAll(async () => {
      await this.#repo?.affected(['daemon', 'stop']);
      await this.gradle('--stop');
      // A stopping daemon still writes to its registry.
      await vi.waitFor(() => rmSync(this.#folder, { recursive: true, force: true }), 30_000);
    });
  }

  /** For calls that must see no earlier run. */
  get unrecorded(): CallOptions {
    return { env: { AFFECTED_CACHE_DIR: join(this.#folder, 'unrecorded') } };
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

  /** The same, with every record gone. */
  openAnew(extra?: Files): Repo {
    const repo = this.open(extra);
    const state = repo.path('.git/affected');
    for (const name of readdirSync(state).filter((entry) => !entry.endsWith('tools')))
      rmSync(join(state, name), { recursive: true });
    return repo;
  }

  /** Runs Gradle as the user would. */
  gradle(...args: string[]) {
    const cwd = this.#repo?.root ?? this.#folder;
    return execa('gradle', args, { cwd, env: terminalEnv(), extendEnv: false, reject: false });
  }

  daemonsSoFar(): number {
    return this.#logs().length;
  }

  async killBusyDaemon(): Promise<void> {
    const { stdout } = await this.gradle('--status');
    process.kill(Number(/(\d+) BUSY/.exec(stdout)?.[1]), 'SIGKILL');
  }

  buildsSoFar(): number {
    const logs = this.#logs().map((file) => readFileSync(join(this.#daemons, file), 'utf8'));
    return logs.join().match(/Received command: Build\{/g)?.length ?? 0;
  }

  #logs(): string[] {
    const files = readdirSync(this.#daemons, { recursive: true, encoding: 'utf8' });
    return files.filter((file) => file.endsWith('.out.log'));
  }

  #create(): Repo {
    const repo = new Repo(join(this.#folder, 'repo'));
    repo.write(this.#files);
    repo.git('init', '--initial-branch=main');
    repo.commit();
    repo.git('tag', 'made');
    repo.write({ '.git/affected/v1-tools/.keep': '' });
    return repo;
  }
}
