import { childOf, groupBy, lineageOf, parentOf, type Task } from '@affected/core';

/**
 * Unless pytest imports by path, two test files with one module name stop a plain run at collection.
 * In processes of their own they would both pass, so they are failed here.
 */
export function withNameClashes(tasks: readonly Task[], files: ReadonlySet<string>): Task[] {
  const nameOf = ({ file = '', module }: Task): string => {
    const base =
      lineageOf(parentOf(file)).find((dir) => !files.has(childOf(dir, '__init__.py'))) ?? '.';
    return `${module} ${file.slice(childOf(base, '').length)}`;
  };
  const testModules = tasks.filter(
    ({ file, isAlsoSource }) => file?.endsWith('.py') && !isAlsoSource,
  );
  const byName = new Map(groupBy(testModules, nameOf).map((group) => [nameOf(group[0]), group]));

  return tasks.map((task) => {
    const namesakes = byName.get(nameOf(task)) ?? [];
    if (namesakes.length < 2) return task;
    const message = `${namesakes.map(({ file }) => file).join(' and ')} have one module name, so pytest cannot collect them together. Rename one, or add __init__.py files.`;
    return {
      ...task,
      ending: {
        status: 'failed',
        failures: [{ name: 'cannot be loaded', message, file: task.file }],
      },
    };
  });
}
