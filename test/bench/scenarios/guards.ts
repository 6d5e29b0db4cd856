import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { writeFiles } from '../../support/npm-workspace.ts';
import { runTimed, type Command } from '../../support/timed-command.ts';
import type { Bench } from '../bench.ts';
import type { Section } from '../report.ts';
import { besideBareNode } from './unchanged.ts';

const CONFIG_FILE = 'affected.config.json';
const reason = 'Ask first.';
const recipes = {
  protect: [{ paths: ['migrations', '*.lock', '.env'], reason }],
  refuse: ['rm -rf', 'git push --force'].map((command) => ({ command, reason })),
};

/** The calls that are timed are allowed, so that every rule is tried. */
export async function guards(bench: Bench): Promise<Section> {
  const { root, suite } = bench;
  const client = await bench.warmClient();
  const before = (call: object): Command => client.hook({ hook_event_name: 'PreToolUse', ...call });
  const shell = (command: string): object => ({ tool_name: 'Bash', tool_input: { command } });
  const onFile = (tool: string, file: string): object => ({
    tool_name: tool,
    tool_input: { file_path: join(root, file) },
  });

  writeFiles(root, { [CONFIG_FILE]: { recipes } });
  await client.startSession();
  for (const call of [onFile('Edit', '.env'), shell('rm -fr build')]) {
    const { stdout, stderr } = await runTimed(before(call));
    if (!(stdout + stderr).includes(reason))
      throw new Error(`No guard refused ${JSON.stringify(call)}:\n${stdout}${stderr}`);
  }
  const section = await besideBareNode(bench.settings.hookSamples, 'With guards configured', {
    'guard on an edit': before(onFile('Edit', suite.leaf.file)),
    'guard on a command': before(shell('cd packages && rm -r build | tee "rm -rf.log"')),
    'batch of reads': client.hook({
      hook_event_name: 'PostToolBatch',
      tool_calls: [suite.leaf.file, ...suite.shared.callers].map((file) => onFile('Read', file)),
    }),
  });
  rmSync(join(root, CONFIG_FILE));
  return section;
}
