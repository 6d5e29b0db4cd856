import type { Caller, Check, Engine, Request } from '@affected/scheduler';
import pLimit, { type LimitFunction } from 'p-limit';
import { afterEdit } from './after-edit.ts';
import { beforeStop } from './before-stop.ts';
import type { HookAnswer, HookEvent } from './protocol.ts';
import { sessionStart } from './session-start.ts';
import { Claims } from './session/claims.ts';
import { Sessions, type Session } from './session/session.ts';

const HANDLERS = {
  SessionStart: sessionStart,
  PostToolUse: afterEdit,
  PostToolBatch: afterEdit,
  Stop: beforeStop,
  SubagentStop: beforeStop,
};

/** Something besides the checks that may send Claude back at Stop. Both calls follow a sweep. */
export interface Objector {
  /** `changed` are the files that the session has changed already, if it started elsewhere. */
  noteStart(session: string, changed?: readonly string[]): void;
  objection(
    session: string,
    prompt: string | undefined,
    isByOthers: (file: string) => boolean,
  ): string | undefined;
}

/** What all events in one root share. */
interface Shared {
  engine: Engine;
  isResident: boolean;
  sessions: Sessions;
  claims: Claims;
  /** For the comparisons of findings. */
  oneAtATime: LimitFunction;
  /** The runs that find out what a pull broke. */
  afterPull: Set<Check>;
  objector: Objector;
}

export interface HookCall extends Shared {
  session: Session;
  caller: Caller;
  event: HookEvent;
  /** Starts a check that goes on after the answer, until the agent's next one takes over. */
  begin: (request: Omit<Request, keyof Caller>) => Check;
  /** Fires if the hook is killed. Nothing may then count as told. */
  hangUp: AbortSignal;
  calledAtMs: number;
  timeLeftMs: () => number;
}

/** Answers Claude Code's events for one root. */
export class Hooks {
  readonly #shared: Shared;
  /** The checks whose hooks have answered, with the agent that each belongs to. */
  readonly #background = new Map<Check, string>();

  constructor(engine: Engine, isResident: boolean, objector: Objector) {
    this.#shared = {
      engine,
      isResident,
      objector,
      sessions: new Sessions(engine),
      claims: new Claims(engine),
      oneAtATime: pLimit(1),
      afterPull: new Set(),
    };
  }

  async answer(event: HookEvent, caller: Caller, hangUp: AbortSignal): Promise<HookAnswer> {
    const { engine, isResident, sessions } = this.#shared;
    const session = sessions.open(event.session, event.agent);
    // A payload typed by hand has no session in which anything could have been told.
    if (event.session === undefined && !event.repeatedStop) session.forgetAllButStart();

    // The edits of one message share one wait.
    const waitedMs = event.name.startsWith('PostTool') ? session.agentNotes.message?.waitedMs : 0;
    const deadline = performance.now() + event.waitSeconds * 1000 - (waitedMs ?? 0);
    const owner = `${event.session} ${event.agent}`;
    const own: Check[] = [];
    const begin: HookCall['begin'] = (request) => {
      const superseded = [...this.#background].filter(([, other]) => other === owner);
      const check = engine.check({ ...caller, ...request });
      // Once the new check has joined the runs that it needs, the others can be dropped.
      void check
        .until(() => true, Infinity)
        .then(() => superseded.forEach(([old]) => old.cancel()));
      own.push(check);
      return check;
    };
    const answer = await HANDLERS[event.name]({
      ...this.#shared,
      session,
      caller,
      event,
      begin,
      hangUp,
      calledAtMs: Date.now(),
      timeLeftMs: () => Math.max(Math.round(deadline - performance.now()), 0),
    });
    for (const check of own) {
      this.#background.set(check, owner);
      void check.done.then(() => this.#background.delete(check));
    }
    // After the answer. If it goes wrong, the first check says why.
    if (event.name === 'SessionStart' && isResident)
      setImmediate(() => void engine.warm(caller).catch(() => {}));
    return answer;
  }
}
