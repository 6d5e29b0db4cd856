import { pytestCommand } from '../recall/python/interpreter.ts';
import { outputTail, type Command, type Outcome } from '../support/timed-command.ts';

export const TESTMON = 'pytest --testmon';

/** Without the second flag, a `-m` or `-k` in addopts turns testmon's selection off. */
export function testmonCommand(root: string): Command {
  return pytestCommand(root, ['--testmon', '--testmon-forceselect']);
}

/** Throws if testmon's header says that it ran everything for want of a usable database. */
export function expectSelection(outcome: Outcome): void {
  if (/^testmon: .*(deactivated|new DB|have to be re-executed)/m.test(outcome.stdout))
    throw new Error(`testmon did not select tests:\n${outputTail(outcome)}`);
}
