import type { Ending } from '@affected/core';
import { endingSchema, inputSchema, usageSchema } from '@affected/core/schemas';
import * as z from 'zod';
import type { Recorded } from './usage.ts';

// The host imports only the types, so it does not load zod.

export interface OpenRequest {
  root: string;
  /** Those of the `test` script, for the runner and for Node.js. */
  args: string[];
  nodeArgs: string[];
  concurrency: number;
}

export interface RunRequest {
  files: string[];
  /** The runner is to order the files as it does on its own. */
  plainOrder: boolean;
}

export const troubleSchema = z.object({
  /** A config that does not load is the project's failure; a runner that is absent or unknown is not. */
  cause: z.enum(['config', 'absent', 'unsupported']),
  message: z.string(),
  file: z.string().optional(),
  line: z.number().optional(),
});
export type Trouble = z.infer<typeof troubleSchema>;

export const discoverySchema = z.object({
  tests: z.array(
    z.object({
      file: z.string(),
      projectRoots: z.array(z.string()),
      definition: z.string(),
      uses: z.array(z.string()),
      leftOut: z.enum(['browser', 'typecheck']).optional(),
    }),
  ),
  hasProjects: z.boolean(),
  passWithNoTests: z.boolean(),
  hasCoverageGate: z.boolean(),
  parallelism: z.number(),
  /** Its files cannot be run one by one. */
  needsScript: z.boolean().optional(),
});
export type Discovery = z.infer<typeof discoverySchema>;

export const listedSchema = z.object({ value: discoverySchema, inputs: z.array(inputSchema) });
export type Listed = z.infer<typeof listedSchema>;

export type RunEvent =
  { type: 'started'; file: string } | ({ type: 'ended'; file: string; ending: Ending } & Recorded);

export const runEventSchema: z.ZodType<RunEvent> = z.discriminatedUnion('type', [
  z.object({ type: z.literal('started'), file: z.string() }),
  z.object({
    type: z.literal('ended'),
    file: z.string(),
    ending: endingSchema,
    usage: usageSchema,
    spawned: z.array(z.string()),
    startsNode: z.boolean().optional(),
  }),
]);
