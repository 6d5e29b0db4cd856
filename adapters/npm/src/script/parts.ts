import { perObject } from '@affected/core';
import type { Command } from '@affected/workspace';
import type { Manifest } from '../manifest.ts';
import { isRunnerScript, testScriptOf } from '../test-script.ts';
import { isE2eScript, roleOf, type Role } from './roles.ts';
import { commandsIn } from './steps.ts';
import type { ScriptPart } from './suite.ts';

const TESTS: Role[] = ['vitest', 'jest', 'node-test', 'other'];
const GATE_FLAG =
  /^(--(check-coverage|100|test-coverage-(lines|branches|functions))\b|check-coverage$)/;
const E2E_NAME = /^(test[:-])?\w+$/;

const hasRole =
  (...roles: Role[]) =>
  (command: Command): boolean =>
    roles.includes(roleOf(command));
const isGate = ({ words }: Command): boolean => words.some((word) => GATE_FLAG.test(word));

/** The tests with all that prepares them. */
export const WHOLE: ScriptPart = {
  kind: 'test',
  script: 'test',
  isWanted: hasRole(...TESTS, 'build'),
};

/** For a script that does nothing else. */
export const CHECKS: ScriptPart = { ...WHOLE, isWanted: hasRole('check', 'build') };

const REST: ScriptPart = {
  ...WHOLE,
  isWanted: (command) => roleOf(command) === 'other' && !command.chain.includes('posttest'),
};

export const COVERAGE: ScriptPart = {
  ...WHOLE,
  kind: 'coverage',
  isWanted: (command) => WHOLE.isWanted(command) || isGate(command),
  leftOut: 'its coverage gate needs a run of all tests',
};

/** The whole script, for a runner that has browser tests among its others. */
export const BROWSER: ScriptPart = { ...WHOLE, kind: 'e2e', leftOut: 'runs in a browser' };

/** The tests that follow those of a runner, if any do. */
export function restOf(manifest: Manifest): ScriptPart[] {
  const script = testScriptOf(manifest);
  return isRunnerScript(script) && script.hasMore ? [REST] : [];
}

/** The `test:unit` script of a package that has no `test` script. */
export function unitPartOf(manifest: Manifest): ScriptPart | undefined {
  const script = 'test:unit';
  const commands = Object.hasOwn(manifest.scripts, 'test')
    ? []
    : commandsIn(manifest.scripts, script);
  const isFit = commands.some(hasRole(...TESTS)) && !commands.some(hasRole('container'));
  return isFit ? { ...WHOLE, script } : undefined;
}

export function hasCoverageGate(manifest: Manifest): boolean {
  return commandsIn(manifest.scripts, 'test').some(isGate);
}

type E2ePart = ScriptPart & { needsContainer?: true };

/** The browser, device or container tests: those of the `test` script, else a script named for them. */
export const e2ePartOf = perObject((manifest: Manifest): E2ePart | undefined => {
  const named = Object.keys(manifest.scripts).filter(
    (name) => E2E_NAME.test(name) && isE2eScript(name) && !/^(pre|post)/.test(name),
  );
  const part = { kind: 'e2e', leftOut: 'is an end-to-end suite' };
  if (commandsIn(manifest.scripts, 'test').some(hasRole('container')))
    return {
      ...part,
      script: 'test',
      needsContainer: true,
      isWanted: hasRole(...TESTS, 'build', 'container', 'e2e'),
    };
  const script = ['test', ...named].find((name) =>
    commandsIn(manifest.scripts, name).some(hasRole('e2e')),
  );
  return script ? { ...part, script, isWanted: hasRole('e2e', 'build', 'other') } : undefined;
});
