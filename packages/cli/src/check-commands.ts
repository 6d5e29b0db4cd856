import { Option, type Command } from 'commander';
import { plan, run, type CheckOptions } from './commands/check.ts';
import { graph, type GraphOptions } from './commands/graph.ts';
import type { SelectOptions } from './commands/selection.ts';
import { watch } from './commands/watch.ts';
import { why } from './commands/why.ts';
import type { Finish, Invocation } from './invocation.ts';
import { changedPathOf } from './typed.ts';
import { shard } from './values.ts';

const FILES = "changed files or folders; by default, uncommitted work and this branch's commits";
const JSON_OBJECT = 'print one JSON object';
const FIX = 'format the changed files first';

export function addCheckCommands(program: Command, invocation: Invocation, finish: Finish): void {
  const pathsOf = (files: string[]): string[] => {
    const commands = program.commands.map((command) => command.name());
    return files.map((file) => changedPathOf(file, invocation, commands));
  };
  planning(program.command('run', { isDefault: true }))
    .description('check what the files affect (the default command)')
    .option('--fix', FIX)
    .option('--junit <file>', 'also write the results as JUnit XML; - is stdout')
    .action((files: string[], options: CheckOptions) =>
      finish(run(pathsOf(files), options, invocation)),
    );
  planning(program.command('plan'))
    .description('show what `run` would do, running no test')
    .action((files: string[], options: SelectOptions) =>
      finish(plan(pathsOf(files), options, invocation)),
    );
  selecting(program.command('watch'))
    .description('check on every save')
    .option('--fix', FIX)
    .action((options: CheckOptions) => finish(watch(options, invocation)));
  selecting(program.command('why'))
    .description('show the chain from a change to a test, or the evidence on which it is skipped')
    .argument('<test>', 'a test file, a part of its path, or a module')
    .argument('[files...]', FILES)
    .option('--json', JSON_OBJECT)
    .action((test: string, files: string[], options: SelectOptions) =>
      finish(why(test, pathsOf(files), options, invocation)),
    );
  selecting(program.command('graph'))
    .description('draw the modules, and mark the affected and the failing ones')
    .argument('[files...]', FILES)
    .addOption(new Option('--json', JSON_OBJECT).conflicts(['mermaid', 'html']))
    .addOption(new Option('--mermaid', 'print a Mermaid flowchart').conflicts('html'))
    .option('--html <file>', 'write one self-contained page')
    .action((files: string[], options: GraphOptions) =>
      finish(graph(pathsOf(files), options, invocation)),
    );
}

function selecting(command: Command): Command {
  return command
    .option('--base <ref>', 'take the commits since this one')
    .option(
      '-t, --task <kind>',
      'only tasks of this kind; may be repeated',
      (kind: string, kinds: string[] = []) => [...kinds, kind],
    )
    .option('--no-daemon', 'work in this process');
}

function planning(command: Command): Command {
  return selecting(command)
    .argument('[files...]', FILES)
    .addOption(new Option('--all', 'select every task').conflicts('base'))
    .option('--no-cache', 'reuse no earlier pass')
    .option('--shard <part>', 'keep one part of the plan, such as 2/5', shard)
    .option('--json', JSON_OBJECT);
}
