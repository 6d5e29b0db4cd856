import { describeCauses, type TaskFailure } from './failures.ts';
import { clip, count, listSome, shellWord } from './text.ts';

export const SUMMARY_LIMIT = 2000;
const CAUSE_LIMIT = 800;

export interface Occasion {
  /** Completes "2 tests fail …". */
  when: string;
  /** The files whose check reruns these failures. */
  files: readonly string[];
  /** The failing tasks that have no earlier result. */
  firstRuns: readonly string[];
}

/** What Claude reads: each cause once, and the way to the rest. */
export function summarize(
  failures: readonly TaskFailure[],
  { when, files, firstRuns }: Occasion,
): string {
  const head = clip(
    `${count(failures.length, 'test')} ${failures.length === 1 ? 'fails' : 'fail'} ${when}`,
    300,
  );
  const command = ['affected run', ...files.map(shellWord)].join(' ');
  const foot = `Rerun: ${command.length <= 300 ? command : 'affected run'}    Full output: affected log`;

  const caveat =
    firstRuns.length > 0
      ? [clip(`No earlier result to compare with: ${listSome(firstRuns, 3)}`, 200)]
      : [];

  const blocks = [head];
  let room = SUMMARY_LIMIT - [head, ...caveat, foot].join('\n\n').length - 50;
  let shown = 0;
  for (const cause of describeCauses(failures, CAUSE_LIMIT)) {
    room -= cause.text.length + 2;
    if (room < 0) break;
    blocks.push(cause.text);
    shown += cause.failures;
  }
  if (shown < failures.length) blocks.push(`… and ${failures.length - shown} more`);
  return [...blocks, ...caveat, foot].join('\n\n');
}

export function afterChangesTo(files: readonly string[]): string {
  return files.length === 0 ? 'now' : `after the changes to ${listSome(files, 2)}`;
}
