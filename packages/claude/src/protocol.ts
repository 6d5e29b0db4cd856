// Part of the thin client: it loads no library.

export const EVENTS = ['SessionStart', 'PostToolUse', 'Stop'] as const;

/** The fields of a payload that matter. The rest, which can hold whole files, stays in the client. */
export interface HookEvent {
  name: (typeof EVENTS)[number];
  session?: string | undefined;
  prompt?: string | undefined;
  /** Whether a Stop hook has sent Claude back during this prompt. */
  repeatedStop: boolean;
  /** The edited file, relative to the root. */
  file?: string | undefined;
  waitSeconds: number;
  /** Whether the root is another than the one Claude is in, so that paths need it spelt out. */
  elsewhere?: boolean;
}

export interface HookAnswer {
  /** A failure that Claude can act on: exit 2. */
  block?: string | undefined;
  /** For Claude, without blocking. */
  context?: string | undefined;
  /** For the user alone. */
  notice?: string | undefined;
}

export interface Output {
  exitCode: number;
  stdout: string;
  stderr: string;
}

const BLOCK_LIMIT = 2000;

/** Puts the answers of one or more roots into the form that Claude Code reads. */
export function outputOf(eventName: string, answers: readonly HookAnswer[]): Output {
  const all = (part: keyof HookAnswer): string[] => answers.flatMap((answer) => answer[part] || []);
  const blocks = all('block');
  const [context, notice] = [all('context').join('\n'), all('notice').join('\n')];
  const json = {
    ...(notice && { systemMessage: notice }),
    ...(context && {
      hookSpecificOutput: { hookEventName: eventName, additionalContext: context },
    }),
  };
  return {
    exitCode: blocks.length > 0 ? 2 : 0,
    stdout: notice || context ? `${JSON.stringify(json)}\n` : '',
    stderr: blocks
      .map((block) => `${block.slice(0, Math.floor(BLOCK_LIMIT / blocks.length) - 1)}\n`)
      .join(''),
  };
}
