/** A problem that the user can fix. It is shown as its message alone. */
export class UserError extends Error {}

/** For what may fail at any moment and needs no reason, such as reading a path that can vanish. */
export function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
