import { UserError } from '@affected/core';
import * as z from 'zod';
import { toDotPath } from 'zod/v4/core';
import { parseJson } from './json.ts';
import { likelyMeant } from './suggest.ts';

export const CONFIG_FILE = 'affected.config.json';

/** An object that refuses a key it does not know, and names the one that was probably meant. */
export function strict<Shape extends z.ZodRawShape>(
  shape: Shape,
): z.ZodObject<Shape, z.core.$strict> {
  const complaint = (key: string): string => {
    const meant = likelyMeant(key, Object.keys(shape));
    return `Unrecognized key: "${key}"${meant ? `. Did you mean "${meant}"?` : ''}`;
  };
  return z.strictObject(shape, {
    error: (issue) =>
      issue.code === 'unrecognized_keys' ? issue.keys.map(complaint).join('; ') : undefined,
  });
}

const command = z
  .array(z.string(), {
    error: ({ code }) =>
      code === 'invalid_type' ? 'Give a list, such as ["npm", "test"]' : undefined,
  })
  .min(1);

const moduleSettings = strict({
  command: command
    .describe("A program and its arguments, run in the module's folder in place of its tests.")
    .optional(),
  env: z.record(z.string(), z.string()).describe("Variables for the module's tests.").optional(),
  inputs: z
    .array(z.string().min(1))
    .describe("Further files that the module's tests depend on, as globs relative to the root.")
    .optional(),
  dependsOn: z
    .array(z.string())
    .describe('Further modules that this one depends on, by name or folder.')
    .optional(),
  exclude: z
    .union([z.boolean(), z.array(z.string().min(1))])
    .describe('Tests to leave out: true for all, or globs relative to the root.')
    .optional(),
  include: z
    .array(z.string().min(1))
    .describe('Kinds of suite to run although they are left out by default, such as "e2e".')
    .optional(),
  variant: z
    .string()
    .min(1)
    .describe('The Android variant whose unit tests run, such as "demoDebug".')
    .optional(),
});

const taskSettings = strict({
  command: command.describe('A program and its arguments.'),
  inputs: z
    .array(z.string().min(1))
    .min(1)
    .describe('The files that decide its result, as globs relative to the root.'),
  dir: z.string().describe('Where it runs, relative to the root.').optional(),
  when: z
    .enum(['edit', 'stop'])
    .default('stop')
    .describe('Whether hooks run it after each edit, or only before Claude stops.'),
});

export const configSchema = strict({
  $schema: z.string().optional(),
  concurrency: z
    .int()
    .min(1)
    .describe('The most tasks at once. The default is one per core.')
    .optional(),
  timeoutSeconds: z
    .number()
    .positive()
    .max(86_400)
    .default(300)
    .describe('A task that runs longer is stopped and reported as not verified.'),
  modules: z
    .record(z.string(), moduleSettings)
    .default({})
    .describe('Exceptions for a module, by its name or its folder relative to the root.'),
  tasks: z
    .record(z.string().min(1), taskSettings)
    .default({})
    .describe('Your own checks, by name. They are cached and scheduled like tests.'),
  lintFixes: z
    .boolean()
    .default(false)
    .describe('Before Claude stops, let the linters mend the files that it edited.'),
  // Checked by the package that reads it.
  recipes: z.unknown().optional(),
}).meta({ title: CONFIG_FILE });

export type Config = z.infer<typeof configSchema>;

export function parseConfig(text: string | undefined): Config {
  const parsed = configSchema.safeParse(parseJson(CONFIG_FILE, text ?? '') ?? {});
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues.map(({ path, message }) =>
    path.length > 0 ? `${toDotPath(path)}: ${message}` : message,
  );
  throw new UserError(`${CONFIG_FILE}: ${problems.join('; ')}`);
}
