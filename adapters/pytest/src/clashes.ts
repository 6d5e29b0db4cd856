import { childOf, groupBy, lineageOf, nameOf, parentOf, type Task } from '@affected/core';

/**
 * Unless pytest imports by path, two test files with one module name stop a plain run at collection.
 * In processes of their own they would both pass, so they are failed here.
 */
export function withNameClashes(tasks: readonly Task[], files: ReadonlySet<string>): Task[] {
  const moduleNameOf = ({ file = '', module }: Task): string => {
    const base =
      lineageOf(parentOf(file)).find((dir) => !files.has(childOf(dir, '__init__.py'))) ?? '.';
    return `${module} ${file.slice(childOf(base, '').length)}`;
  };
  const testModules = tasks.filter(
    ({ file, isAlsoSource }) => file?.endsWith('.py') && !isAlsoSource,
  );
  const messages = new Map<Task, string>();
  for (const alike of groupBy(testModules, ({ file = '' }) => nameOf(file))) {
    for (const clash of alike.length > 1 ? groupBy(alike, moduleNameOf) : []) {
      const message = `${clash.map(({ file }) => file).join(' and ')} have one module name, so pytest cannot collect them together. Rename one, or add __init__.py files.`;
      if (clash.length > 1) for (const task of clash) messages.set(task, message);
    }
  }
  return tasks.map((task) => {
    const message = messages.get(task);
    if (!message) return task;
    const failures = [{ name: 'cannot be loaded', message, file: task.file }];
    return { ...task, ending: { status: 'failed', failures } };
  });
}
