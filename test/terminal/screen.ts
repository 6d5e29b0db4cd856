import { EventEmitter, once } from 'node:events';
import { join } from 'node:path';
import xterm from '@xterm/headless';
import { execa } from 'execa';
import { onTestFinished } from 'vitest';
import { pythonEnvironment } from '../support/python.ts';
import type { Repo } from '../support/repo.ts';
import { terminalEnv } from '../support/timed-command.ts';

const IN_PTY =
  'import os, pty, sys; sys.exit(os.waitstatus_to_exitcode(pty.spawn(sys.argv[1:])) % 256)';

export interface LaunchOptions {
  /** Whether it gets a real pseudo-terminal, or pipes. */
  pty?: boolean;
  env?: Record<string, string>;
}

/** The running command, as someone sees it who sits in front of it. */
export class Screen {
  /** Every byte that it wrote. */
  raw = '';
  readonly exitCode: Promise<number | undefined>;
  readonly #terminal = new xterm.Terminal({
    cols: 100,
    rows: 50,
    convertEol: true,
    allowProposedApi: true,
  });
  readonly #events = new EventEmitter();
  readonly #stdin: NodeJS.WritableStream;
  #isOver = false;

  constructor(repo: Repo, args: string[], { pty = false, env = {} }: LaunchOptions = {}) {
    const command = [...repo.wrapper, process.execPath, repo.bin, ...args];
    const python = join(pythonEnvironment('current'), 'bin', 'python');
    const [file = '', ...rest] = pty ? [python, '-c', IN_PTY, ...command] : command;
    const child = execa(file, rest, {
      cwd: repo.root,
      env: terminalEnv({ TERM: 'xterm', ...env }),
      extendEnv: false,
      reject: false,
      all: true,
      buffer: false,
    });
    this.#stdin = child.stdin;
    child.all.setEncoding('utf8').on('data', (text: string) => {
      this.raw += text;
      this.#terminal.write(text, () => this.#events.emit('drawn'));
    });
    this.exitCode = child.then(async ({ exitCode }) => {
      await new Promise<void>((resolve) => this.#terminal.write('', resolve));
      this.#isOver = true;
      this.#events.emit('drawn');
      return exitCode;
    });
    onTestFinished(async () => {
      child.kill();
      await this.exitCode;
    });
  }

  /** What the terminal shows now, scrollback included. */
  get text(): string {
    const { active } = this.#terminal.buffer;
    const lines = Array.from({ length: active.length }, (_, row) => active.getLine(row));
    return lines
      .map((line) => (line?.isWrapped ? '' : '\n') + line?.translateToString(true))
      .join('')
      .trim();
  }

  type(keys: string): void {
    this.#stdin.write(keys);
  }

  async shows(wanted: RegExp | ((text: string) => boolean)): Promise<string> {
    while (!(wanted instanceof RegExp ? wanted.test(this.text) : wanted(this.text))) {
      if (this.#isOver) throw new Error(`It ended without showing ${wanted}:\n${this.text}`);
      await once(this.#events, 'drawn');
    }
    return this.text;
  }
}
