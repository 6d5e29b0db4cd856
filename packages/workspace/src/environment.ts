import type { Env } from '@affected/core';

/** What differs between two shells or launchers and says nothing about the project. */
const INCIDENTAL =
  /^(_|SHLVL|PWD|OLDPWD|INIT_CWD|NODE_CHANNEL_\w+|NODE_V8_COVERAGE|npm_(lifecycle|package)_\w+)$/;
const CLAUDE_CODE = /^(CLAUDE\w*|AI_AGENT)$/;
const CLAUDE_CREDENTIALS = /^(ANTHROPIC_\w+|AWS_BEARER_TOKEN_BEDROCK)$/;

/** A request's variables as runners get them, sorted so that equal sets have equal digests. */
export function runnerEnv(env: Env, fromHook: boolean): Env {
  const fromClaude = fromHook || env.CLAUDECODE !== undefined;
  const isKept = (name: string): boolean =>
    !INCIDENTAL.test(name) &&
    !(fromClaude && (CLAUDE_CODE.test(name) || CLAUDE_CREDENTIALS.test(name)));
  return Object.fromEntries(
    Object.entries(env)
      .filter(([name]) => isKept(name))
      .sort(([a], [b]) => (a < b ? -1 : 1)),
  );
}
