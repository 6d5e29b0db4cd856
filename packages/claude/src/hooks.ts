import type { Caller, Check, Engine, Request } from '@affected/scheduler';
import { afterEdit } from './after-edit.ts';
import { beforeStop } from './before-stop.ts';
import type { HookAnswer, HookEvent } from './protocol.ts';
import { Session } from './session.ts';

export interface HookCall {
  engine: Engine;
  session: Session;
  caller: Caller;
  event: HookEvent;
  /** Starts a check that goes on after the answer, until the session's next one takes over. */
  begin: (selection: Request['selection']) => Check;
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

  async answer(event: HookEvent, caller: Caller): Promise<HookAnswer> {
    const engine = this.#engine;
    const session = new Session(engine, event.session);
    if (event.name === 'SessionStart') return this.#sessionStart(session, event, caller);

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
    const handle = event.name === 'Stop' ? beforeStop : afterEdit;
    const answer = await handle({
      engine,
      session,
      caller,
      event,
      begin,
      timeLeftMs: () => Math.round(deadline - performance.now()),
    });
    for (const check of own) {
      background.add(check);
      void check.done.then(() => background.delete(check));
    }
    return answer;
  }

  async #sessionStart(session: Session, event: HookEvent, caller: Caller): Promise<HookAnswer> {
    if (event.session === undefined) session.forget();
    await this.#engine.state.sweep(caller.env);
    session.noteStart(false);
    // After the answer. If it goes wrong, the first check says why.
    if (this.#isResident) setImmediate(() => void this.#engine.warm(caller).catch(() => {}));
    return {};
  }
}
