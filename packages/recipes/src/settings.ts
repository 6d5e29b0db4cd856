import { UserError } from '@affected/core/errors';
import { CONFIG_FILE, strict } from '@affected/workspace/config';
import { parseJson } from '@affected/workspace/json';
import * as z from 'zod';
import { toDotPath } from 'zod/v4/core';
import { commandsIn } from './shell.ts';

const reason = z.string().min(1).max(500).describe('What Claude is told.');
const command = z
  .string()
  .refine((text) => commandsIn(text).length === 1, 'Give one command, such as "rm -rf"');
const path = z
  .string()
  .min(1)
  .refine(
    (text) => !/^(\/|~\/|\.\.\/|!)/.test(text),
    'Give a file, folder or glob inside the root, such as "db/migrations"',
  );

export const recipesSchema = strict({
  protect: z
    .array(strict({ paths: z.array(path).min(1), reason }))
    .default([])
    .describe('Files, folders and globs, relative to the root, that Claude may not edit.'),
  refuse: z
    .array(strict({ command, reason }))
    .default([])
    .describe('Commands that Claude may not run, in any order of their options.'),
  notify: strict({
    with: z.enum(['desktop', 'sound']).default('desktop'),
    attention: z.boolean().default(true).describe('When Claude waits for you.'),
    commands: z.array(command).default([]).describe('When one of these succeeds or fails.'),
  }).optional(),
  webhook: strict({
    urlVariable: z
      .string()
      .regex(/^\w+$/, 'Give the name of the variable that holds the URL, not the URL'),
  })
    .optional()
    .describe("Posts a report in Slack's format when Claude finishes."),
  audit: z.boolean().default(false).describe('Logs every tool call as a line of JSON.'),
});

export type Settings = z.infer<typeof recipesSchema>;

/** The recipes in a config file's text. A mistake in another of its keys must not switch a guard off. */
export function readRecipes(text = ''): Settings {
  const parsed = z
    .object({ recipes: recipesSchema.prefault({}) })
    .safeParse(parseJson(CONFIG_FILE, text.replace(/^\uFEFF/, '')) ?? {});
  if (parsed.success) return parsed.data.recipes;
  const problems = parsed.error.issues.map((issue) => `${toDotPath(issue.path)}: ${issue.message}`);
  throw new UserError(`${CONFIG_FILE}: ${problems.join('; ')}`);
}
