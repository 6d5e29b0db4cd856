import * as z from 'zod';

// The host imports only the types, so it does not load zod.

const targetSchema = z.object({
  executor: z.string(),
  options: z.record(z.string(), z.unknown()),
  outputs: z.array(z.string()),
  /** Without `projects`, the target is that of the project's dependencies. */
  dependsOn: z.array(z.object({ target: z.string(), projects: z.array(z.string()).optional() })),
});
export type NxTarget = z.infer<typeof targetSchema>;

const projectSchema = z.object({
  name: z.string(),
  root: z.string(),
  dependencies: z.array(z.string()),
  targets: z.record(z.string(), targetSchema),
});
export type NxProject = z.infer<typeof projectSchema>;

export const answerSchema = z.union([
  z.object({ version: z.string(), projects: z.array(projectSchema) }),
  z.object({ trouble: z.string(), isInstalled: z.boolean() }),
]);
export type Answer = z.infer<typeof answerSchema>;
export type Graph = Extract<Answer, { projects: unknown }>;
