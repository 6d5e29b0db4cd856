import { UserError } from '@affected/core';
import * as z from 'zod';
import { parseJson } from './json.ts';

export const CONFIG_FILE = 'affected.config.json';

const moduleSettings = z.strictObject({
  command: z
    .array(z.string(), {
      error: ({ code }) =>
        code === 'invalid_type' ? 'Give a list, such as ["npm", "test"]' : undefined,
    })
    .min(1)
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
});

export const configSchema = z
  .strictObject({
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
  })
  .meta({ title: CONFIG_FILE });

export type Config = z.infer<typeof configSchema>;

export function parseConfig(text: string | undefined): Config {
  const parsed = configSchema.safeParse(parseJson(CONFIG_FILE, text ?? '') ?? {});
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues.map(({ path, message }) =>
    path.length > 0 ? `${z.core.toDotPath(path)}: ${message}` : message,
  );
  throw new UserError(`${CONFIG_FILE}: ${problems.join('; ')}`);
}
