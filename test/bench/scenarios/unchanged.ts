import { spawnSync } from 'node:child_process';
import { terminalEnv, type Command } from '../../support/timed-command.ts';
import type { Bench } from '../bench.ts';
import { medianMs, type Sample } from '../measure.ts';
import type { Section, Target } from '../report.ts';

const WARM_UP_ROUNDS = 3;

export async function unchanged(bench: Bench): Promise<Section> {
  const client = await bench.warmClient();
  await client.startSession();
  return besideBareNode(bench.settings.hookSamples, 'Nothing changed', {
    'PostToolUse hook': client.editHook(bench.suite.shared.file),
    'Stop hook': client.stopHook(),
  });
}

/** Times hooks that should pass silently, beside the sum of bare Node.js and any other floors. */
export async function besideBareNode(
  rounds: number,
  title: string,
  hooks: Record<string, Command>,
  otherFloors: Record<string, Command> = {},
): Promise<Section> {
  const bareNode: Command = { file: process.execPath, args: ['-e', '0'], cwd: '/' };
  const floors = { 'node -e 0': bareNode, ...otherFloors };

  const samples: Record<string, Sample[]> = {};
  for (let round = -WARM_UP_ROUNDS; round < rounds; round++) {
    for (const [name, command] of Object.entries({ ...hooks, ...floors })) {
      const sample = timeSilent(name, command);
      if (round >= 0) (samples[name] ??= []).push(sample);
      // Yields to the event loop, so that Ctrl-C is heard.
      await new Promise(setImmediate);
    }
  }
  const time = (name: string): number => medianMs(samples[name] ?? []);
  const targets = Object.keys(hooks).map((name): Target => ({
    label: `${name} over ${Object.keys(floors).join(' + ')}`,
    value: time(name) / Object.keys(floors).reduce((sum, floor) => sum + time(floor), 0),
    unit: 'x',
    bound: 'at most',
    limit: 1.4,
  }));
  return { title, samples, targets };
}

/** A bare spawn: any overhead of ours would be added to both sides and flatter the ratio. */
function timeSilent(name: string, { file, args, cwd, env, input }: Command): Sample {
  // With extra certificates, every Node starts so slowly that it too would flatter the ratio.
  const variables = { ...terminalEnv(env), NODE_EXTRA_CA_CERTS: undefined };
  const options = { cwd, env: variables, input, encoding: 'utf8' } as const;
  const startedAt = performance.now();
  const { status, stdout, stderr } = spawnSync(file, args, options);
  const durationMs = performance.now() - startedAt;
  if (status !== 0 || stdout || stderr) {
    throw new Error(`${name} should pass silently, but exited ${status}:\n${stdout}${stderr}`);
  }
  return { durationMs };
}
