import type { Output } from '@affected/claude';
import { messageOf } from '@affected/core';
import { renderJson } from '@affected/report';
import { Command, CommanderError, InvalidArgumentError, Option } from 'commander';
import manifest from '../../../package.json' with { type: 'json' };
import { plan, run, type CheckOptions } from './commands/check.ts';
import { daemon, type DaemonAction, type DaemonOptions } from './commands/daemon.ts';
import { log } from './commands/log.ts';
import { setUp, type SetUpOptions } from './commands/set-up.ts';
import { runHook, type HookOptions } from './hook-client.ts';
import { EXIT, type Invocation } from './invocation.ts';

const EXIT_CODES = `
Exit codes: 0 passed or nothing to do, 1 something failed, 3 not verified.
Only \`affected hook\` exits with 2, to hand Claude a failure.`;

export async function runProgram(args: string[], invocation: Invocation): Promise<Output> {
  const output: Output = { exitCode: 0, stdout: '', stderr: '' };
  const finish = async (result: Promise<Partial<Output>> | Partial<Output>): Promise<void> => {
    Object.assign(output, await result);
  };
  const program = new Command('affected')
    .description('Runs only the tests that a change can reach.')
    .version(manifest.version)
    .addHelpText('after', EXIT_CODES)
    .exitOverride()
    .configureOutput({
      writeOut: (text) => (output.stdout += text),
      writeErr: (text) => (output.stderr += text),
    });

  selecting(program.command('run', { isDefault: true }))
    .description('check what the files affect (the default command)')
    .option('--fix', 'format the changed files first')
    .action((files: string[], options: CheckOptions) => finish(run(files, options, invocation)));
  selecting(program.command('plan'))
    .description('show what `run` would do, running no test')
    .action((files: string[], options: CheckOptions) => finish(plan(files, options, invocation)));
  program
    .command('log')
    .description('show the full output behind the last summary')
    .option('--json', 'print one JSON object')
    .action((options: { json?: boolean }) => finish(log(options, invocation)));
  program
    .command('init')
    .description("install the hooks in Claude Code's project settings")
    .addOption(new Option('--local', 'in your own settings for this project').conflicts('user'))
    .option('--user', 'in your user settings, acting only where you have run init')
    .option('--remove', 'undo it')
    .option('--json', 'print one JSON object')
    .action((options: SetUpOptions) => finish(setUp(options, invocation)));
  program
    .command('hook')
    .description('answer a Claude Code event, read as JSON from stdin')
    .option('--wait <seconds>', 'how long to wait for a verdict (PostToolUse 5, Stop 120)', seconds)
    .option('--no-daemon', 'work in this process')
    .option('--opted-in', 'act only where you have run `affected init --user`')
    .action((options: HookOptions) => finish(runHook(options)));
  program
    .command('daemon')
    .description('start, stop or look at the daemon; it starts on demand and exits when idle')
    .addArgument(program.createArgument('<action>').choices(['start', 'stop', 'status']))
    .option(
      '--idle <seconds>',
      'with start: exit after this long without a request (1800)',
      seconds,
    )
    .option('--json', 'print one JSON object')
    .action((action: DaemonAction, options: DaemonOptions) =>
      finish(daemon(action, options, invocation)),
    );

  try {
    await program.parseAsync(args, { from: 'user' });
  } catch (error) {
    if (error instanceof CommanderError && error.exitCode === 0) return output;
    output.exitCode = EXIT.unverified;
    if (!(error instanceof CommanderError)) output.stderr += `affected: ${messageOf(error)}\n`;
    if (args.includes('--json'))
      output.stdout = renderJson({
        status: 'unverified',
        changed: [],
        notes: [messageOf(error)],
        tasks: [],
      });
  }
  return output;
}

function selecting(command: Command): Command {
  return command
    .argument(
      '[files...]',
      "changed files or folders; by default, uncommitted work and this branch's commits",
    )
    .addOption(new Option('--base <ref>', 'take the commits since this one').conflicts('all'))
    .option('--all', 'select every task')
    .option('--no-cache', 'reuse no earlier pass')
    .option('--no-daemon', 'work in this process')
    .option(
      '-t, --task <kind>',
      'only tasks of this kind; may be repeated',
      (kind: string, kinds: string[] = []) => [...kinds, kind],
    )
    .option('--json', 'print one JSON object');
}

function seconds(text: string): number {
  const value = Number(text);
  if (text.trim() !== '' && value >= 0 && value <= 86_400) return value;
  throw new InvalidArgumentError('Give a number of seconds, at most 86400.');
}
