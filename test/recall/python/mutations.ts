import { join } from 'node:path';
import { execaSync } from 'execa';
import { z } from 'zod';
import type { Mutation, SourceMutations } from '../ecosystem.ts';

const mutationsSchema = z.array(z.object({ start: z.number(), end: z.number(), text: z.string() }));
const sitesSchema = z.object({
  body: mutationsSchema,
  value: mutationsSchema,
  entries: z.array(z.object({ at: z.number(), separator: z.string() })),
});
type Sites = z.infer<typeof sitesSchema>;

/** Where a function's first statement starts, and what must follow a new one put there. */
export type Entry = Sites['entries'][number];

/** Parsed by the repository's own interpreter, which knows the syntax that the repository uses. */
export function sitesOf(python: string, source: string): Sites {
  const script = join(import.meta.dirname, 'helpers', 'find_sites.py');
  const { stdout } = execaSync(python, ['-I', script], { input: source });
  return sitesSchema.parse(JSON.parse(stdout));
}

export function insertion({ at, separator }: Entry, statement: string): Mutation {
  return { start: at, end: at, text: statement + separator };
}

export function mutationsOf(python: string, source: string): SourceMutations {
  const { body, value, entries } = sitesOf(python, source);
  const raises = entries.map((entry) => insertion(entry, 'raise RuntimeError("fault")'));
  return { body: [...body, ...raises], value };
}
