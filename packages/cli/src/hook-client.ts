// Part of the thin client: it loads no library.
import { isOptedIn } from '@affected/claude/install/opt-in';
import { isPaused, PAUSED } from '@affected/claude/pause';
import { parsePayload } from '@affected/claude/payload';
import { outputOf, type HookAnswer, type HookEvent, type Output } from '@affected/claude/protocol';
import { route } from '@affected/claude/route';
import { GRACE_SECONDS } from '@affected/claude/waits';
import { delegate } from '@affected/daemon/client';
import { loadMain } from './load-main.ts';
import { answerOfRecipes } from './recipes-client.ts';
import { readStdin } from './stdin.ts';
import { thisCaller, type Work } from './work.ts';

export interface HookOptions {
  wait?: number | undefined;
  daemon: boolean;
  optedIn?: boolean | undefined;
}

/** The options of the forms that `init` installs. Any other goes through the full parser. */
export function hookOptionsIn([command, ...flags]: string[]): HookOptions | undefined {
  const optedIn = flags[0] === '--opted-in';
  const [flag, value, ...rest] = flags.slice(optedIn ? 1 : 0);
  const isKnown =
    flag === undefined ||
    (flag === '--wait' && /^\d{1,5}(\.\d+)?$/.test(value ?? '') && rest.length === 0);
  return command === 'hook' && isKnown
    ? { daemon: true, optedIn, wait: flag ? Number(value) : undefined }
    : undefined;
}

/** Our own trouble never exits with 2: the user hears of it, and Claude goes on. */
export async function runHook({ wait, daemon, optedIn }: HookOptions): Promise<Output> {
  try {
    const payload = parsePayload(readStdin());
    const isAllowed = (root: string): boolean => !optedIn || isOptedIn(root, process.env);
    const events = [...route(payload, wait)].filter(([root]) => isAllowed(root));
    const answers = await Promise.all(
      events.map(async ([root, event]): Promise<HookAnswer> => {
        if (!isPaused(root)) return answerInTime(root, event, daemon);
        return event.name === 'SessionStart' ? { notice: `affected: ${PAUSED}` } : {};
      }),
    );
    return outputOf(payload.name, [...answers, answerOfRecipes(payload, answers, isAllowed)]);
  } catch (error) {
    return outputOf('', [{ notice: `affected: nothing was checked: ${(error as Error).message}` }]);
  }
}

function answerInTime(root: string, event: HookEvent, useDaemon: boolean): Promise<HookAnswer> {
  const work: Work = { type: 'hook', event, ...thisCaller() };
  const answer = async (): Promise<HookAnswer> => {
    const delegated = useDaemon ? await delegate<HookAnswer>(root, work, true) : undefined;
    return delegated?.result ?? ((await loadMain().workInProcess(root, work)) as HookAnswer);
  };
  const seconds = event.waitSeconds + GRACE_SECONDS;
  const notice = `affected: not verified: no answer within ${seconds} s. \`affected daemon stop\` may help.`;
  return new Promise((resolve, reject) => {
    setTimeout(resolve, seconds * 1000, {
      notice,
      context: event.name.startsWith('PostTool') ? notice : undefined,
    });
    answer().then(resolve, reject);
  });
}
