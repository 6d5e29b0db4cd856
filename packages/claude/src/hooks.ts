import type { Caller, Check, Engine, Request } from '@affected/scheduler';
import { afterEdit } from './after-edit.ts';
import { beforeStop } from './before-stop.ts';
import type { HookAnswer, HookEvent } from './protocol.ts';
import { sessionStart } from './session-start.ts';
import { Session } from './session.ts';

const HANDLERS = { SessionStart: sessionStart, PostToolUse: afterEdit, Stop: beforeStop };

export interface HookCall {
  engine: Engine;
  session: Session;
  caller: Caller;
  event: HookEvent;
  /** Starts a check that goes on after the answer, until the session's next one takes over. */
  begin: (selection: Request['selection']) => Check;
  /** Fires if the hook is killed. Nothing may then count as told. */
  hangUp: AbortSignal;
  calledAtMs: number;
  timeLeftMs: () => number;
}

/** Answers Claude Code's events for one root. */
export class Hooks {
  readonly #engine: Engine;
  readonly #isResident: boolean;
  /** Per session, the checks whose hooks have answered. */
  readonly #background = new Map<string | undefined, Set<Check>>();

  constructor(engine: Engine, isResident: boolean) {
    this.#engine = engine;
    this.#isResident = isResident;
  }

  async answer(event: HookEvent, caller: Caller, hangUp: AbortSignal): Promise<HookAnswer> {
    const engine = this.#engine;
    const session = new Session(engine, event.session);
    // A payload typed by hand has no session in which anything could have been told.
    if (event.session === undefined && !event.repeatedStop) session.forgetAllButStart();

    const deadline = performance.now() + event.waitSeconds * 1000;
    const background = this.#background.get(event.session) ?? new Set();
    this.#background.set(event.session, background);
    const own: Check[] = [];
    const begin = (selection: Request['selection']): Check => {
      const superseded = [...background];
      const check = engine.check({ ...caller, selection });
      // Once the new check has joined the runs that it needs, the others can be dropped.
      void check.until(() => true, Infinity).then(() => superseded.forEach((old) => old.cancel()));
      own.push(check);
      return check;
    };
    const answer = await HANDLERS[event.name]({
      engine,
      session,
      caller,
      event,
      begin,
      hangUp,
      calledAtMs: Date.now(),
      timeLeftMs: () => Math.max(Math.round(deadline - performance.now()), 0),
    });
    for (const check of own) {
      background.add(check);
      void check.done.then(() => background.delete(check));
    }
    // After the answer. If it goes wrong, the first check says why.
    if (event.name === 'SessionStart' && this.#isResident)
      setImmediate(() => void engine.warm(caller).catch(() => {}));
    return answer;
  }
}
