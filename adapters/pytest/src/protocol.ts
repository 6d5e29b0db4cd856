import * as z from 'zod';

// What the plugin sends. Paths are absolute.

export const errorSchema = z.object({
  text: z.string(),
  /** Those in the project's code, the outermost first. */
  frames: z.array(
    z.object({ path: z.string(), line: z.number(), function: z.string(), source: z.string() }),
  ),
});
export type PythonError = z.infer<typeof errorSchema>;

/** Without a name, it happened while the file was collected. */
const failureSchema = errorSchema.extend({
  name: z.string(),
  phase: z.string().default(''),
  output: z.string(),
});
export type PythonFailure = z.infer<typeof failureSchema>;

const usageSchema = z.object({
  inputs: z.array(z.tuple([z.enum(['file', 'exists', 'dir', 'stem', 'env']), z.string()])),
  /** Each project file loaded, with the first lines of the functions entered, where that is known. */
  code: z.array(z.tuple([z.string(), z.array(z.number()).nullable()])),
  outputs: z.array(z.string()),
  blind: z.string().nullable(),
  usesService: z.boolean(),
});
export type PythonUsage = z.infer<typeof usageSchema>;

export const openedSchema = z.union([
  z.object({ workers: z.number(), temp: z.string(), usage: usageSchema }),
  z.object({ error: errorSchema }),
  z.object({ trouble: z.string() }),
]);

export const preloadedSchema = z.object({ spoiledBy: z.string().nullable(), usage: usageSchema });

export const servedSchema = z.object({
  exit: z.string().optional(),
  isSpent: z.boolean().optional(),
});

export const eventSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('started'), file: z.string() }),
  z.object({
    type: z.literal('ended'),
    file: z.string(),
    isEmpty: z.boolean(),
    failures: z.array(failureSchema),
    usage: usageSchema,
  }),
  z.object({ type: z.literal('crashed'), file: z.string(), failure: failureSchema }),
  z.object({ type: z.literal('broken'), error: errorSchema, usage: usageSchema }),
  z.object({
    type: z.literal('listed'),
    files: z.array(z.object({ path: z.string(), isAlsoSource: z.boolean() })),
    problems: z.array(errorSchema),
    /** If not, a file's module name comes from the packages around it, and two can clash. */
    importsByPath: z.boolean(),
    usage: usageSchema,
  }),
  /** Importing the project's code once for all files went wrong. The rest must be asked for again. */
  z.object({ type: z.literal('unhoistable') }),
  /** Libraries that the parent could import ahead. */
  z.object({ type: z.literal('imported'), names: z.array(z.string()) }),
  /** A library that the parent should not have imported ahead. The request must be made again. */
  z.object({ type: z.literal('spoiled'), library: z.string() }),
]);
export type PythonEvent = z.infer<typeof eventSchema>;
