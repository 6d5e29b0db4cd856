import * as z from 'zod';

const flag = z.literal(true);

/** A task's failures. They stay known until it next passes, wherever that was asked for. */
const known = z.object({
  identities: z.array(z.string()),
  lastPassMs: z.number(),
  sinceMs: z.number(),
});

const agent = z.object({
  /** What the hooks of its present message have done so far. */
  message: z.object({ waitedMs: z.number(), toldFailure: z.boolean() }).optional(),
  /** The lengths of the latest summaries since its work was last green. */
  sent: z.array(z.number()),
  /** Whether it has stopped, and not been back since. */
  isDone: z.boolean(),
  stop: z
    .object({
      prompt: z.string().optional(),
      blocks: z.number(),
      /** The work as it stood at the last block, and when a prompt last ended with a verdict. */
      blockedAt: z.string().optional(),
      endedAt: z.string().optional(),
      endedMs: z.number().optional(),
    })
    .optional(),
});

/** The tables of a session. */
export const NOTES = {
  /** One entry: the tree when the session began or, if `late`, when it first edited this root. */
  start: z.object({
    snapshot: z.string(),
    timeMs: z.number(),
    late: z.boolean(),
    commit: z.string().optional(),
  }),
  /** The files that differed from that commit. */
  dirty: flag,
  /** One entry: the latest line of HEAD's log that is accounted for, and what changes when HEAD may have moved. */
  head: z.object({ entry: z.string(), stamp: z.string() }),
  /** The files in the commits that were made here, or by the session elsewhere. */
  committed: flag,
  /** The files that git brought in, with their bytes unless they were changed further at once. */
  brought: z.object({ commit: z.string(), digest: z.string().optional() }),
  /** By task, the recorded failures whose footprints held when the session began. */
  old: known,
  /** The failures that a pull or the user has caused since. */
  foreign: known,
  /** Digests of the troubles that have been mentioned. */
  mentioned: flag,
  /** By id. The main agent's is empty. Each has its own copy of the tables below. */
  agents: agent,

  /** The files that its edit tools touched, each with the time of the first edit. */
  edited: z.number(),
  /** Those that the formatter, and the linter's fixes, have yet to see. */
  unformatted: flag,
  unfixed: flag,
  /** The failures that it has heard of. */
  told: known,
  /** Failures that may not be its doing, and that it has been sent back for before. */
  excused: flag,
};

export type Notes = { [Kind in keyof typeof NOTES]: z.infer<(typeof NOTES)[Kind]> };
export type AgentNotes = Notes['agents'];
