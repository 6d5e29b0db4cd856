import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { parseVerdict, type AffectedClient } from '../support/affected-client.ts';
import { outputTail, runTimed, type Command } from '../support/timed-command.ts';
import type { Sample } from './measure.ts';
import type { Section } from './report.ts';

/** A function that can be broken anew each time. */
export interface Breakable {
  file: string;
  whileBroken<T>(action: () => Promise<T>): Promise<T>;
}

const WAIT = ['--wait', '300'];

/** Times every command and hook event: warm, and once with no daemon. */
export async function wide(
  client: AffectedClient,
  { file, whileBroken }: Breakable,
  rounds: number,
): Promise<Section> {
  const { tasks } = parseVerdict(await client.run(['plan', file, '-t', 'test', '--json']));
  const test = tasks.find((task) => task.file !== undefined)?.file ?? file;
  const command =
    (...args: string[]) =>
    () =>
      client.command(args);
  const event =
    (name: string, fields: object = {}, args: string[] = []) =>
    () =>
      client.hook({ hook_event_name: name, ...fields }, args);
  const edit = { tool_name: 'Edit', tool_input: { file_path: join(client.root, file) } };

  const unchanged = {
    SessionStart: () => event('SessionStart', { source: 'startup', session_id: randomUUID() })(),
    UserPromptSubmit: event('UserPromptSubmit'),
    SubagentStop: event('SubagentStop', { agent_id: 'helper' }),
    Stop: event('Stop'),
    run: command('run'),
    graph: command('graph'),
    status: command('status'),
    log: command('log'),
    doctor: command('doctor'),
  };
  const edited = {
    plan: command('plan'),
    why: command('why', test),
    run: command('run'),
    PostToolUse: event('PostToolUse', edit, WAIT),
    PostToolBatch: event('PostToolBatch', { tool_calls: [edit] }, WAIT),
    Stop: event('Stop', {}, WAIT),
  };

  const samples: Record<string, Sample[]> = {};
  const time = async (name: string, make: () => Command): Promise<void> => {
    const outcome = await runTimed(make());
    // A real repository may hold old failures, and a hook's block is a verdict too.
    if (outcome.exitCode === undefined || /^affected: /.test(outcome.stderr))
      throw new Error(`${name} gave no verdict:\n${outputTail(outcome)}`);
    (samples[name] ??= []).push(outcome);
  };
  const afterEdit = async (name: string, make: () => Command): Promise<void> =>
    whileBroken(async () => {
      await time(name, make);
      // A hook's check goes on after its answer, and must not slow the next sample.
      if (name.startsWith('PostTool')) await client.run(['run', file, '-t', 'test']);
    });
  const cases = [
    ...Object.entries(edited).map(([name, make]) => [`${name}, edit`, make, afterEdit] as const),
    ...Object.entries(unchanged).map(([name, make]) => [name, make, time] as const),
  ];
  await whileBroken(() => client.run(['run']));
  for (const isCold of [false, true]) {
    for (const [name, make, sample] of cases) {
      for (let round = 0; round < (isCold ? 1 : rounds); round++) {
        await client.startSession();
        if (isCold) await client.stopDaemon();
        await sample(isCold ? `${name}, cold` : name, make);
      }
    }
  }
  return { title: `Every command and event, with edits to ${file}`, samples, targets: [] };
}
