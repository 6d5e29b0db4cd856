import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, relative } from 'node:path';
import type { Verdict } from '@affected/core';
import { stopDaemon } from '@affected/daemon/client';
import { findRoot } from '@affected/workspace/root';
import { execa, execaSync } from 'execa';
import { expect, onTestFinished } from 'vitest';
import { writeFiles, type Files } from './npm-workspace.ts';
import { RUNNERS, runnerFolder, type Runner } from './runners.ts';
import { terminalEnv } from './timed-command.ts';
import { affectedBin } from './tools.ts';

export interface CallOptions {
  env?: Record<string, string>;
  cwd?: string;
  input?: string;
}

/** A folder that goes when the test is over. */
export function scratch(): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'affected-test-')));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** A temporary project, driven through the built command as a user or Claude Code would. */
export class Repo {
  readonly root: string;
  /** The copy of the command that is driven. */
  bin = affectedBin;
  /** The command that runs it, such as one that enters a namespace. */
  wrapper: string[] = [];
  /** Variables for every call. */
  env: Record<string, string> = {};
  session = crypto.randomUUID();
  readonly #written = new Map<string, string | null>();

  /** A committed repository with the runner and its workspace packages linked into node_modules. */
  static create(files: Files, runner: Runner | null = 'vitest4'): Repo {
    const repo = new Repo(join(scratch(), 'repo'));
    repo.write({ '.gitignore': 'node_modules\n', ...files });
    if (runner) repo.install(files, runner);
    repo.git('init', '--initial-branch=main');
    repo.commit();
    return repo;
  }

  constructor(root: string) {
    this.root = root;
    mkdirSync(root, { recursive: true });
    onTestFinished(async () => void (await stopDaemon(findRoot(root) ?? root)));
  }

  install(files: Files, runner: Runner = 'vitest4'): void {
    const link = (name: string, target: (from: string) => string): void => {
      const path = this.path(`node_modules/${name}`);
      mkdirSync(dirname(path), { recursive: true });
      symlinkSync(target(dirname(path)), path);
    };
    for (const name of Object.keys(RUNNERS[runner]))
      link(name, () => join(runnerFolder(runner), 'node_modules', name));
    for (const [file, manifest] of Object.entries(files)) {
      const { name } = manifest as { name?: string };
      const isMember = file.endsWith('/package.json') && !file.includes('node_modules');
      if (isMember && name) link(name, (from) => relative(from, this.path(dirname(file))));
    }
  }

  path(file: string): string {
    return join(this.root, file);
  }

  read(file: string): string {
    return readFileSync(this.path(file), 'utf8');
  }

  write(files: Files): void {
    writeFiles(this.root, files);
    for (const [file, content] of Object.entries(files))
      this.#written.set(file, typeof content === 'string' ? content : this.read(file));
  }

  replace(file: string, before: string, after: string): void {
    const text = this.read(file);
    if (!text.includes(before)) throw new Error(`${file} does not hold ${before}`);
    this.write({ [file]: text.replace(before, () => after) });
  }

  remove(file: string): void {
    rmSync(this.path(file), { recursive: true });
    this.#written.set(file, null);
  }

  git(...args: string[]): string {
    const settings = ['user.name=Test', 'user.email=test@example.com', 'commit.gpgsign=false'];
    const flags = settings.flatMap((setting) => ['-c', setting]);
    return execaSync('git', [...flags, ...args], {
      cwd: this.root,
      env: terminalEnv(),
      extendEnv: false,
    }).stdout;
  }

  commit(): void {
    this.git('add', '--all');
    this.git('commit', '--allow-empty', '--message', 'Change');
  }

  /** The running command; await it for its exit code and output. */
  affected(args: string[], { env, cwd = this.root, input = '' }: CallOptions = {}) {
    const [program = '', ...rest] = [...this.wrapper, process.execPath, this.bin, ...args];
    return execa(program, rest, {
      cwd,
      input,
      // Loading extra certificates would triple the start of every Node.js, and no test goes online.
      env: { ...terminalEnv(), NODE_EXTRA_CA_CERTS: undefined, ...this.env, ...env },
      extendEnv: false,
      reject: false,
    });
  }

  run(args: string[] = [], options?: CallOptions) {
    return this.#verdict(['run', ...args], options);
  }

  plan(args: string[] = [], options?: CallOptions) {
    return this.#verdict(['plan', ...args], options);
  }

  /** One full run, which must pass, so that every test has a footprint. */
  async teach(options?: CallOptions): Promise<void> {
    const { status, tasks } = await this.run(['--all'], options);
    if (status !== 'passed' || tasks.length === 0)
      throw new Error(`The first run did not pass: ${JSON.stringify(tasks, null, 2)}`);
  }

  hook(payload: object, args: string[] = [], options?: CallOptions) {
    const input = JSON.stringify({ session_id: this.session, cwd: this.root, ...payload });
    return this.affected(['hook', ...args], { ...options, input });
  }

  sessionStart() {
    return this.hook({ hook_event_name: 'SessionStart', source: 'startup' });
  }

  /** PostToolUse, by default with a wait that a busy machine cannot use up. */
  edited(file: string, args = ['--wait', '100']) {
    return this.hook(
      {
        hook_event_name: 'PostToolUse',
        tool_name: 'Edit',
        tool_input: { file_path: this.path(file) },
      },
      args,
    );
  }

  stop(fields: object = {}, args: string[] = []) {
    return this.hook(
      { hook_event_name: 'Stop', stop_hook_active: false, prompt_id: 'first', ...fields },
      args,
    );
  }

  /** Stops the daemon. No process may then be left that has the root in its arguments or variables. */
  async expectNoStrays(): Promise<void> {
    await this.affected(['daemon', 'stop']);
    const strays = (): string[] =>
      execaSync('ps', ['axeww', '-o', 'command='], { lines: true })
        .stdout.filter((line) => line.includes(this.root))
        .map((line) => line.slice(0, 150));
    await expect.poll(strays, { timeout: 60_000, interval: 250 }).toEqual([]);
  }

  /** After a fault: no process is left, and the tree holds what git has or the test wrote, and no more. */
  async expectUnharmed(): Promise<void> {
    await this.expectNoStrays();
    const changed = this.git('ls-files', '-z', '--modified', '--others', '--exclude-standard');
    for (const file of changed.split('\0').filter(Boolean))
      expect(existsSync(this.path(file)) ? this.read(file) : null, file).toBe(
        this.#written.get(file),
      );
  }

  async #verdict(args: string[], options?: CallOptions) {
    const { exitCode, stdout, stderr } = await this.affected([...args, '--json'], options);
    if (!stdout.startsWith('{')) throw new Error(`affected exited with ${exitCode}: ${stderr}`);
    const verdict = JSON.parse(stdout) as Verdict;
    const labels = (wanted: (task: Verdict['tasks'][number]) => boolean): string[] =>
      verdict.tasks
        .filter(wanted)
        .map(({ file, module }) => file ?? module)
        .sort();
    return {
      ...verdict,
      exitCode,
      /** Those that ran, or in a plan, would. */
      ran: labels(({ cached, status }) => !cached && status !== 'excluded'),
      failed: labels(({ status }) => status === 'failed'),
      unverified: labels(({ status }) => status === 'unverified'),
    };
  }
}
