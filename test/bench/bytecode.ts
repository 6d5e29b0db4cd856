// Tools that share a tree share its bytecode. Without these, the first to run would pay for both.
import { interpreterOf, pytestCommand } from '../recall/python/interpreter.ts';
import { expectExit, runTimed } from '../support/timed-command.ts';

export async function compileTests(root: string): Promise<void> {
  await runTimed(pytestCommand(root, ['--collect-only', '-q', '-p', 'no:cacheprovider']));
}

export async function compileFile(root: string, file: string): Promise<void> {
  const command = { file: interpreterOf(root), args: ['-m', 'py_compile', file], cwd: root };
  expectExit(await runTimed(command), 0, `Compiling ${file}`);
}
