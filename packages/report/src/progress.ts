import type { TaskResult } from '@affected/core';
import { taskLine, titleOf, type Palette } from './palette.ts';
import { inSeconds, listSome } from './text.ts';

const SPINNER = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
const BAR_WIDTH = 20;
export const FRAME_MS = 100;

export function renderEnded(task: TaskResult, palette: Palette): string {
  return `${taskLine(task, task.durationMs === undefined ? '' : inSeconds(task.durationMs), palette)}\n`;
}

/** The one line that is redrawn while tasks run. `tasks` are those that no cached pass settled. */
export function renderStatus(
  tasks: readonly TaskResult[],
  elapsedMs: number,
  palette: Palette,
): string {
  const spinner = palette.cyan(SPINNER[Math.floor(elapsedMs / FRAME_MS) % SPINNER.length]);
  const time = palette.dim(`${Math.floor(elapsedMs / 1000)} s`);
  if (tasks.length === 0) return `${spinner} Planning  ${time}`;
  const pending = tasks.filter(({ status }) => status === 'pending');
  const failed = tasks.filter(({ status }) => status === 'failed').length;
  const done = tasks.length - pending.length;
  const filled = Math.floor((BAR_WIDTH * done) / tasks.length);
  const bar =
    palette[failed > 0 ? 'red' : 'green']('█'.repeat(filled)) +
    palette.dim('░'.repeat(BAR_WIDTH - filled));
  return [
    `${spinner} ${bar} ${done}/${tasks.length}`,
    ...(failed > 0 ? [palette.red(`${failed} failed`)] : []),
    time,
    palette.dim(listSome(pending.slice(0, 1).map(titleOf), 1, pending.length)),
  ].join('  ');
}
