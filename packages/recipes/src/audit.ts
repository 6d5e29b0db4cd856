// Part of the thin client: it loads no library.
import { appendFileSync, chmodSync, mkdirSync, renameSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Payload, ToolCall } from '@affected/claude/payload';
import { nameOf } from '@affected/core/paths';
import { clip } from '@affected/report/text';
import { withoutPrefix } from './commands.ts';
import { commandsIn } from './shell.ts';

/** At this size the log takes the place of the one before it. */
export const AUDIT_BYTES = 5_000_000;
const FIELD_LIMIT = 1000;
/** A name, a path or an option. Anything else could be text for a file, or a script. */
const PLAIN_WORD = /^[\w@%+:,./~*$-]{1,120}$/;
/** Only the scheme and the host are kept, since the rest can hold a password or a token. */
const URL_PARTS = /(:\/\/)(?:.*@)?([^/]*).*/;
/** Their arguments are text, whatever they look like. */
const WRITES_TEXT = /^(echo|printf|sed|awk|perl)$/;

export function audit(file: string, event: Payload, call: ToolCall, refused: boolean): void {
  const line = JSON.stringify({
    time: new Date().toISOString(),
    session: event.session,
    agent: event.agent,
    id: call.id,
    tool: call.tool,
    path: call.path && clip(call.path, FIELD_LIMIT),
    command: call.command && clip(outlineOf(call.command), FIELD_LIMIT),
    refused: refused || undefined,
  });
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats) mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  else if (stats.mode & 0o077) chmodSync(file, 0o600);
  if (stats && stats.size + line.length >= AUDIT_BYTES) renameSync(file, `${file}.1`);
  // One write, so that the lines of hooks that overlap stay whole.
  appendFileSync(file, `${line}\n`, { mode: 0o600 });
}

/** The programs, options and paths of a script, without the text that it carries. */
function outlineOf(script: string): string {
  const outlines = commandsIn(script).map((command) => {
    const words = withoutPrefix(command);
    const text = words.findIndex((word) => WRITES_TEXT.test(nameOf(word)));
    const shown = words.map((word, index) =>
      PLAIN_WORD.test(word) && (text < 0 || index <= text)
        ? word.replace(URL_PARTS, '$1$2…')
        : `${/^--[\w-]+=/.exec(word)?.[0] ?? ''}…`,
    );
    return shown.join(' ').replace(/…( …)+/g, '…');
  });
  return outlines.filter(Boolean).join('; ');
}
