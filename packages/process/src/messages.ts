/** What a resident process offers: each method takes one argument and may stream events. */
export type Api = Record<string, (argument: never, emit: (event: unknown) => void) => unknown>;

export interface Call {
  id: number;
  method: string;
  argument: unknown;
}

export type Reply =
  | { id: number; type: 'event'; value?: unknown }
  | { id: number; type: 'result'; value?: unknown }
  | { id: number; type: 'error'; message: string };
