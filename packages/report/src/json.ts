import type { Verdict } from '@affected/core';

/** The long output of a task is left to `affected log`. */
export function renderJson(verdict: Verdict): string {
  return toJson({
    ...verdict,
    tasks: verdict.tasks.map((task) => ({ ...task, output: undefined })),
  });
}

export function toJson(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}
