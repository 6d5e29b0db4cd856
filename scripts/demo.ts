// `npm start`: plays an editing session against a temporary copy of example/.
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { AffectedClient } from '../test/support/affected-client.ts';
import { commitWorkspace, installWorkspace, VITEST } from '../test/support/npm-workspace.ts';
import { scratchFolder } from '../test/support/on-exit.ts';
import { runTimed, type Command } from '../test/support/timed-command.ts';
import { checkout } from '../test/support/tools.ts';

const SHARED_FILE = 'packages/money/src/percent.ts';

console.log(
  'Copying example/ (4 packages, tested with Vitest) to a temporary folder and installing.',
);
const root = scratchFolder('demo');
cpSync(join(checkout, 'example'), root, {
  recursive: true,
  filter: (path) => basename(path) !== 'node_modules',
});
await installWorkspace(root, VITEST);
await commitWorkspace(root);
const affected = new AffectedClient(root);
const original = readFileSync(join(root, SHARED_FILE), 'utf8');

console.log('\n1. One full run records what each test file uses.');
await show('affected run --all', affected.command(['run', '--all']), 0);
await affected.startSession();

console.log('\n2. Claude breaks a shared function. Exit code 2 hands it the summary.');
await edit(original.replace('Math.round(', 'Math.floor('), 2);

console.log(
  '\n3. Claude fixes it another way. The tests that call it pass, so the hook is silent.',
);
await edit(original.replace('Math.round(', 'Math.floor(0.5 + '), 0);

console.log('\n4. The edit is undone. These bytes have passed before, so nothing runs.');
await edit(original, 0);
await show('affected run --all', affected.command(['run', '--all']), 0);

async function edit(source: string, expectedExitCode: number): Promise<void> {
  const path = join(root, SHARED_FILE);
  const before = readFileSync(path, 'utf8').split('\n');
  writeFileSync(path, source);
  console.log(`\n   ${SHARED_FILE}`);
  for (const [index, line] of source.split('\n').entries()) {
    if (line !== before[index]) console.log(`   -${before[index]}\n   +${line}`);
  }
  // A longer wait than the hook's own, so that a slow machine shows the same answers.
  const hook = affected.editHook(SHARED_FILE, ['--wait', '60']);
  await show('affected hook   (PostToolUse)', hook, expectedExitCode);
}

async function show(label: string, command: Command, expectedExitCode: number): Promise<void> {
  console.log(`\n   $ ${label}`);
  const { stdout, stderr, exitCode, durationMs } = await runTimed(command);
  const output = [stdout, stderr].filter(Boolean).join('\n') || '(no output)';
  console.log(output.replace(/^/gm, '   | '));
  console.log(`   exit code ${exitCode} after ${Math.round(durationMs)} ms`);
  if (exitCode !== expectedExitCode) {
    console.error(`\nThe demo expected exit code ${expectedExitCode} here.`);
    process.exit(1);
  }
}
