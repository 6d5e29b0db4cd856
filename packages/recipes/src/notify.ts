// Part of the thin client: it loads no library.
import { existsSync } from 'node:fs';
import { basename, delimiter, isAbsolute, join } from 'node:path';
import type { Payload } from '@affected/claude/payload';
import { findRun } from './commands.ts';
import { startDetached } from './detached.ts';
import type { Settings } from './settings.ts';

type Notify = NonNullable<Settings['notify']>;
interface Message {
  title: string;
  text: string;
  isBad: boolean;
}

const APPLE_SCRIPT =
  'on run argv\ndisplay notification (item 2 of argv) with title (item 1 of argv)\nend run';

/** The programs that can do it, with their arguments. The first on PATH is used. */
export const NOTIFIERS: Record<Notify['with'], Record<string, (message: Message) => string[]>> = {
  desktop: {
    'notify-send': ({ title, text }) => ['--', title, text],
    osascript: ({ title, text }) => ['-e', APPLE_SCRIPT, title, text],
  },
  sound: {
    'canberra-gtk-play': ({ isBad }) => ['--id', isBad ? 'dialog-error' : 'complete'],
    paplay: ({ isBad }) => [
      `/usr/share/sounds/freedesktop/stereo/${isBad ? 'dialog-error' : 'complete'}.oga`,
    ],
    afplay: ({ isBad }) => [`/System/Library/Sounds/${isBad ? 'Basso' : 'Glass'}.aiff`],
  },
};

export function notify(event: Payload, root: string, settings: Notify): void {
  const text = textFor(event, settings);
  const program = text && findNotifier(settings.with, process.env);
  if (!program) return;
  const title = `Claude Code in ${basename(root)}`;
  const message = { title, text, isBad: event.name === 'PostToolUseFailure' };
  startDetached(program, NOTIFIERS[settings.with][basename(program)]?.(message) ?? []);
}

export function findNotifier(kind: Notify['with'], env: NodeJS.ProcessEnv): string | undefined {
  const folders = (env.PATH ?? '').split(delimiter).filter(isAbsolute);
  return Object.keys(NOTIFIERS[kind])
    .flatMap((name) => folders.map((folder) => join(folder, name)))
    .find(existsSync);
}

function textFor(event: Payload, { attention, commands }: Notify): string | undefined {
  if (event.name === 'Notification') {
    const needsUser = attention && event.notificationType !== 'auth_success';
    return needsUser ? (event.message ?? 'Claude needs your attention') : undefined;
  }
  const [call] = event.calls;
  // A command that runs in the background has only been started.
  if (!call?.command || call.inBackground || event.wasInterrupted) return undefined;
  const command = findRun(call.command, commands, String);
  return command && `${command} ${event.name === 'PostToolUse' ? 'succeeded' : 'failed'}`;
}
