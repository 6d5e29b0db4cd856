import { expect } from 'vitest';

interface Answer {
  exitCode?: number | undefined;
  stdout: string;
  stderr: string;
}

export const SILENT = { exitCode: 0, stdout: '', stderr: '' };

export function blocked(text: string): object {
  return { exitCode: 2, stdout: '', stderr: expect.stringContaining(text) };
}

/** What a hook that does not block says to the user and to Claude. */
export function told({ exitCode, stdout, stderr }: Answer): { user?: string; claude?: string } {
  expect({ exitCode, stderr }).toEqual({ exitCode: 0, stderr: '' });
  const { systemMessage, hookSpecificOutput } = JSON.parse(stdout || '{}');
  return { user: systemMessage, claude: hookSpecificOutput?.additionalContext };
}
