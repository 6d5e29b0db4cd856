import { execa } from 'execa';
import { onExit } from './on-exit.ts';

export interface Command {
  file: string;
  args: string[];
  cwd: string;
  env?: Record<string, string>;
  input?: string;
}

export interface RunOptions {
  limitMs?: number;
  onStart?: (pid: number) => void;
}

export interface Outcome {
  exitCode: number | undefined;
  stdout: string;
  stderr: string;
  durationMs: number;
  timedOut: boolean;
}

const GRACE_MS = 3000;

/** Tools act differently in CI, under an agent or in a git hook. We want a developer's terminal. */
export function terminalEnv(extra: Record<string, string> = {}): NodeJS.ProcessEnv {
  const context =
    /^(CI$|NODE_PATH$|AI_AGENT$|FORCE_COLOR$|PYTHONDONTWRITEBYTECODE$|CLAUDE|GIT(HUB|LAB)?_|CI_|AFFECTED_)/;
  const inherited = Object.entries(process.env).filter(([name]) => !context.test(name));
  return { ...Object.fromEntries(inherited), NO_COLOR: '1', ...extra };
}

/** Runs a command in its own process group, so that a time limit also ends its looping workers. */
export async function runTimed(command: Command, options: RunOptions = {}): Promise<Outcome> {
  // Extra certificates slow every start of Node.js, and so each tool by how many it starts.
  const env = { ...terminalEnv(), NODE_EXTRA_CA_CERTS: undefined, ...command.env };
  const startedAt = performance.now();
  const child = execa(command.file, command.args, {
    cwd: command.cwd,
    env,
    extendEnv: false,
    input: command.input ?? '',
    detached: process.platform !== 'win32',
    reject: false,
  });
  const { pid } = child;
  if (pid === undefined) throw new Error((await child).shortMessage);
  options.onStart?.(pid);

  let timedOut = false;
  const timers: NodeJS.Timeout[] = [];
  if (options.limitMs !== undefined) {
    const interrupt = (): void => {
      timedOut = true;
      signalGroup(pid, 'SIGTERM');
      timers.push(setTimeout(() => signalGroup(pid, 'SIGKILL'), GRACE_MS));
    };
    timers.push(setTimeout(interrupt, options.limitMs));
  }
  const callOff = onExit(() => signalGroup(pid, 'SIGTERM'));
  const { exitCode, stdout, stderr } = await child;
  const durationMs = performance.now() - startedAt;
  timers.forEach(clearTimeout);
  callOff();
  if (timedOut) signalGroup(pid, 'SIGKILL');
  return { exitCode, stdout, stderr, durationMs, timedOut };
}

/** Throws, with the command's output, unless it ended with the expected code. */
export function expectExit(outcome: Outcome, expected: number, what: string): Outcome {
  if (outcome.exitCode === expected) return outcome;
  throw new Error(`${what} exited ${outcome.exitCode}, not ${expected}:\n${outputTail(outcome)}`);
}

export function outputTail({ stdout, stderr }: Outcome): string {
  return `${stdout.slice(-1500)}\n${stderr.slice(-1500)}`.trim();
}

function signalGroup(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(process.platform === 'win32' ? pid : -pid, signal);
  } catch {
    // It has already ended.
  }
}
