import { Option, type Command } from 'commander';
import { doctor } from './commands/doctor.ts';
import { init, type InitOptions } from './commands/init.ts';
import { pause } from './commands/pause.ts';
import { status } from './commands/status.ts';
import { runHook, type HookOptions } from './hook-client.ts';
import type { Finish, Invocation } from './invocation.ts';
import { seconds } from './values.ts';

export function addClaudeCommands(program: Command, invocation: Invocation, finish: Finish): void {
  program
    .command('init')
    .description("install the hooks in Claude Code's project settings")
    .addOption(new Option('--local', 'in your own settings for this project').conflicts('user'))
    .option('--user', 'in your user settings, acting only where you have run init')
    .option('--batch', 'check once for each message, not after each edit')
    .option('--remove', 'undo it')
    .option('--json', 'print one JSON object')
    .action((options: InitOptions) => finish(init(options, invocation)));
  program
    .command('status')
    .description('show what fails or has yet to run, running no test')
    .option('--no-daemon', 'work in this process')
    .option('--json', 'print one JSON object')
    .action((options: { json?: boolean }) => finish(status(options, invocation)));
  program
    .command('pause')
    .description("stop the hooks' checks and formatting in this repository; guards stay on")
    .action(() => finish(pause(true, invocation)));
  program
    .command('resume')
    .description('undo `pause`')
    .action(() => finish(pause(false, invocation)));
  program
    .command('doctor')
    .description("check the set-up, and all of Claude Code's hook settings")
    .option('--json', 'print one JSON object')
    .action((options: { json?: boolean }) => finish(doctor(options, invocation)));
  program
    .command('hook')
    .description('answer a Claude Code event, read as JSON from stdin')
    .option(
      '--wait <seconds>',
      'how long to wait for a verdict (after edits 5, at Stop 120)',
      seconds,
    )
    .option('--no-daemon', 'work in this process')
    .option('--opted-in', 'act only where you have run `affected init --user`')
    .action((options: HookOptions) => finish(runHook(options)));
}
