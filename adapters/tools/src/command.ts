import { join } from 'node:path';
import {
  digestOf,
  folderOf,
  isOutside,
  unverified,
  type Adapter,
  type Ecosystem,
  type Ending,
  type Module,
  type Run,
  type RunContext,
  type Suite,
  type Task,
  type WorkspaceView,
} from '@affected/core';
import { ProcessGroup } from '@affected/process';
import { installRecordsIn } from '@affected/workspace';

const LINES_SHOWN = 15;
const TEARDOWN_MS = 2000;
/** What shells and package managers exit with when a program is not installed. */
const NOT_FOUND = 127;

/** Runs the commands that the config file gives for modules, and makes a module of any other folder it names. */
export class CommandAdapter implements Adapter {
  isSource(): boolean {
    return false;
  }

  describe(view: WorkspaceView, earlier: readonly Module[]): Promise<Ecosystem> {
    const ecosystem: Ecosystem = { modules: [], imports: new Map(), suites: [] };
    const roots = earlier.filter(({ dir, isWorkspaceRoot }) => dir === '.' && isWorkspaceRoot);
    for (const [key, { command }] of Object.entries(view.settings)) {
      const dir = folderOf(key);
      let module = [...earlier, ...ecosystem.modules].find(
        (known) => known.name === key || known.dir === dir,
      );
      if (!module && !isOutside(dir) && view.digest(`exists:${dir}`) === 'folder') {
        const dependencies = roots.map(({ name }) => ({ to: name, testOnly: false }));
        module = { name: dir, dir, ecosystem: 'command', dependencies, isWorkspaceRoot: false };
        ecosystem.modules.push(module);
      }
      if (module && command) ecosystem.suites.push(commandSuite(module, command));
    }
    return Promise.resolve(ecosystem);
  }

  async close(): Promise<void> {}
}

function commandSuite({ name, dir }: Module, command: readonly string[]): Suite {
  const task: Task = { kind: 'test', module: name, definition: digestOf(command), uses: [] };
  return {
    id: `command ${name}`,
    runner: command.join(' '),
    modules: [name],
    exclusive: true,
    known: true,
    list: () => Promise.resolve({ tasks: [task], parallelism: 1 }),
    run: (_tasks, context, run) => runWhole(task, command, dir, context, run),
  };
}

async function runWhole(
  task: Task,
  [program = '', ...args]: readonly string[],
  dir: string,
  { root, env }: RunContext,
  run: Run,
): Promise<void> {
  const group = new ProcessGroup(program, args, { cwd: join(root, dir), env });
  run.signal.addEventListener('abort', () => {
    group.signal('SIGTERM');
    void group.killUnless(group.exited, TEARDOWN_MS);
  });
  run.started(task);
  const { code, how, started } = await group.exited;
  if (run.signal.aborted) return;

  const { output } = group;
  const message = [how, ...output.trimEnd().split('\n').slice(-LINES_SHOWN)].join('\n').trim();
  const failed: Ending = {
    status: 'failed',
    failures: [{ name: [program, ...args].join(' '), message }],
    output,
  };
  const ending: Ending =
    code === 0
      ? { status: 'passed', failures: [] }
      : started && code !== NOT_FOUND
        ? failed
        : unverified(`${program} ${how}`, output);
  run.ended(task, ending, {
    inputs: installRecordsIn(dir).map((file) => `file:${file}` as const),
    code: [],
    outputs: [],
    blind: 'runs as one command',
  });
}
