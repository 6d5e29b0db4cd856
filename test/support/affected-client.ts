import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { z } from 'zod';
import { onExit, scratchFolder } from './on-exit.ts';
import { expectExit, outputTail, runTimed, terminalEnv } from './timed-command.ts';
import type { Command, Outcome, RunOptions } from './timed-command.ts';
import { affectedBin } from './tools.ts';

// The documented output, spelt out again so that these scripts judge the product from outside.
const verdictSchema = z.object({
  status: z.string(),
  tasks: z.array(
    z.object({
      kind: z.string(),
      module: z.string(),
      file: z.string().optional(),
      status: z.string(),
      cached: z.boolean().default(false),
    }),
  ),
});
const daemonSchema = z.object({
  running: z.boolean(),
  pid: z.number().optional(),
  memoryBytes: z.number().optional(),
  runnerPids: z.array(z.number()).default([]),
});

export type Verdict = z.infer<typeof verdictSchema>;
export type DaemonStatus = z.infer<typeof daemonSchema>;

/** Drives the built `affected` in one repository, with an empty cache kept outside it. */
export class AffectedClient {
  readonly root: string;
  readonly #env: Record<string, string>;
  #sessionId: string = randomUUID();

  constructor(root: string, env: Record<string, string> = {}) {
    this.#env = { AFFECTED_CACHE_DIR: scratchFolder('cache'), ...env };
    this.root = root;
    onExit(() => {
      const { file, args, cwd, env } = this.command(['daemon', 'stop']);
      execaSync(file, args, { cwd, env: terminalEnv(env), extendEnv: false, timeout: 15_000 });
    });
  }

  command(args: string[]): Command {
    return { file: process.execPath, args: [affectedBin, ...args], cwd: this.root, env: this.#env };
  }

  run(args: string[], options?: RunOptions): Promise<Outcome> {
    return runTimed(this.command(args), options);
  }

  async startSession(): Promise<void> {
    this.#sessionId = randomUUID();
    const hook = this.hook({ hook_event_name: 'SessionStart', source: 'startup' });
    expectExit(await runTimed(hook), 0, 'The SessionStart hook');
  }

  /** What Claude Code runs after its Edit tool changed `file`, which is relative to the root. */
  editHook(file: string, args: string[] = []): Command {
    const tool = { tool_name: 'Edit', tool_input: { file_path: join(this.root, file) } };
    return this.hook({ hook_event_name: 'PostToolUse', ...tool }, args);
  }

  stopHook(): Command {
    return this.hook({ hook_event_name: 'Stop', stop_hook_active: false });
  }

  async daemonStatus(): Promise<DaemonStatus> {
    return parseOutput(daemonSchema, await this.run(['daemon', 'status', '--json']));
  }

  async stopDaemon(): Promise<void> {
    expectExit(await this.run(['daemon', 'stop']), 0, 'affected daemon stop');
  }

  hook(fields: object, args: string[] = []): Command {
    const input = JSON.stringify({ session_id: this.#sessionId, cwd: this.root, ...fields });
    return { ...this.command(['hook', ...args]), input };
  }
}

export function parseVerdict(outcome: Outcome): Verdict {
  return parseOutput(verdictSchema, outcome);
}

function parseOutput<T>(schema: z.ZodType<T>, outcome: Outcome): T {
  try {
    return schema.parse(JSON.parse(outcome.stdout));
  } catch (cause) {
    throw new Error(`affected did not print the documented JSON:\n${outputTail(outcome)}`, {
      cause,
    });
  }
}
