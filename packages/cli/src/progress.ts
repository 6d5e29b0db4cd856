import { taskKey, type TaskResult } from '@affected/core';
import { FRAME_MS, paletteOf, renderEnded, renderStatus } from '@affected/report';
import type { Check } from '@affected/scheduler';
import type { Invocation } from './invocation.ts';

export const ERASE_LINE = '\r\x1b[K';
/** A line that wrapped could not be erased in one go. */
const unwrapped = (line: string): string => `\x1b[?7l${line}\x1b[?7h`;

/**
 * Prints a line as each task ends and, on a terminal, keeps a status line below them. It leaves the
 * terminal in no special mode, so the client may die at any moment. Returns a function that ends it.
 */
export function showProgress(check: Check, { screen, print }: Invocation): () => void {
  if (screen.isAgent && !screen.isLive) return () => {};
  const palette = paletteOf(screen.colour);
  const startedAt = performance.now();
  const seen = new WeakSet<TaskResult>();
  const lastSeen = new Map<string, TaskResult['status']>();
  let hasLines = false;
  let isOver = false;

  const draw = (): void => {
    const tasks = check
      .verdict()
      .tasks.filter(({ cached, status }) => !cached && status !== 'excluded');
    const ended = tasks.filter((task) => {
      if (seen.has(task)) return false;
      seen.add(task);
      const before = lastSeen.get(taskKey(task));
      lastSeen.set(taskKey(task), task.status);
      return before !== undefined && task.status !== before && task.status !== 'pending';
    });
    const lines = ended.map((task) => renderEnded(task, palette)).join('');
    hasLines ||= lines !== '';
    if (!screen.isLive) return lines ? print(lines) : undefined;
    const elapsedMs = performance.now() - startedAt;
    print(ERASE_LINE + lines + (isOver ? '' : unwrapped(renderStatus(tasks, elapsedMs, palette))));
  };
  check.onUpdate(() => isOver || draw());
  const timer = screen.isLive ? setInterval(draw, FRAME_MS) : undefined;
  return () => {
    clearInterval(timer);
    isOver = true;
    draw();
    if (hasLines) print('\n');
  };
}
