import type { Attempt } from '@affected/cache';
import type { Ending } from '@affected/core';
import type { Plan, Step } from './plan.ts';

export type Outcome =
  /** `generation` is that of the plan that started it. */
  | { kind: 'ran'; attempt: Attempt; generation: number }
  /** It ran, but these inputs were touched meanwhile, so the ending proves nothing. */
  | { kind: 'disturbed'; attempt: Attempt; touched: string[] }
  /** It was cancelled or never started. */
  | { kind: 'dropped' }
  /** Our own bookkeeping failed. */
  | { kind: 'crashed'; error: unknown };

export interface Watcher {
  /** An ending that will stand unless its runner corrects it before the batch is over. */
  preview(ending: Ending, durationMs: number): void;
  settle(outcome: Outcome): void;
}

/** One run of a task, shared by every check that needs it. */
export interface Job {
  /** Equal for the same task under the same variables. */
  id: string;
  /** Jobs in one lane can share a batch. */
  lane: string;
  step: Step;
  plan: Plan;
  watchers: Set<Watcher>;
}
