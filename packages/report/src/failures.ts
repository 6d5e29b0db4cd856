import { digestOf, groupBy, type Failure, type TaskResult } from '@affected/core';
import { clip, count, indent, listSome } from './text.ts';

const POSITION = /(?<=\.[a-z]\w{0,9}):\d+(:\d+)?\b|\(\d+:\d+\)/gi;
/** The output of a whole command says when it ran and for how long. */
const TIME = /\b\d+(\.\d+)? ?m?s\b|\b\d\d:\d\d:\d\d\b/g;

export interface TaskFailure extends Failure {
  task: TaskResult;
}

export function failuresIn(tasks: readonly TaskResult[]): TaskFailure[] {
  return tasks.flatMap((task) =>
    task.status === 'failed' ? task.failures.map((failure) => ({ ...failure, task })) : [],
  );
}

export function labelOf({ file, module }: Pick<TaskResult, 'file' | 'module'>): string {
  return file ?? module;
}

/** A failure is its file, test name and message. Positions move with every edit, so they are left out. */
export function identityOf({ task, name, message }: TaskFailure): string {
  const text = message.replace(POSITION, '');
  return digestOf([labelOf(task), name, task.file === undefined ? text.replace(TIME, '') : text]);
}

/** One block of text for each cause, within `length` characters each. */
export function describeCauses(
  failures: readonly TaskFailure[],
  length: number,
): { text: string; failures: number }[] {
  return groupBy(failures, ({ message, frame }) => `${message}\n${frame ?? ''}`).map((group) => {
    const [{ task, file, line, name, message, frame }, ...others] = group;
    const files = [...new Set(others.map((other) => labelOf(other.task)))];
    const head = clip(`${file ?? labelOf(task)}${line ? `:${line}` : ''}  ${name}`.trimEnd(), 250);
    const tail = [
      ...(frame ? [clip(`at ${frame}`, 200)] : []),
      ...(others.length > 0
        ? [clip(`The same in ${count(others.length, 'more test')}: ${listSome(files, 3)}`, 250)]
        : []),
    ];
    const room = Math.max(length - head.length - tail.join('\n').length, 200);
    return {
      text: [head, clip(indent(message), room), ...tail.map(indent)].join('\n'),
      failures: group.length,
    };
  });
}

/** One line for each reason why tasks have no result. */
export function describeUnverified(tasks: readonly TaskResult[]): string[] {
  const unverified = tasks.filter(({ status }) => status === 'unverified');
  return groupBy(unverified, ({ reason }) => reason).map(
    (group) => `${listSome(group.map(labelOf), 3)}: ${group[0].reason}`,
  );
}
