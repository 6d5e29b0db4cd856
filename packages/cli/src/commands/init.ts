import { join } from 'node:path';
import { createInterface } from 'node:readline';
import type { Output } from '@affected/claude';
import { applyChanges, type FileChange, removeEmptyFolders } from '@affected/claude/install/files';
import { type Plan, planInstall, planRemoval } from '@affected/claude/install/plan';
import { type Target, targetOf } from '@affected/claude/install/target';
import { messageOf } from '@affected/core';
import { toJson } from '@affected/report';
import { rootOf, type Invocation } from '../invocation.ts';
import { run } from './check.ts';
import { findings, recipesIn, usesOf } from './survey.ts';

export type InitOptions = Partial<Record<'local' | 'user' | 'batch' | 'remove' | 'json', boolean>>;

/** Installs or removes the Claude Code hooks. A refusal is thrown as a `UserError`. */
export async function init(
  { local, user, batch, remove = false, json }: InitOptions,
  invocation: Invocation,
): Promise<Partial<Output>> {
  const root = rootOf(invocation);
  const target = targetOf(user ? 'user' : local ? 'local' : 'project', root, process.env);
  // Looking around can take seconds, so it comes before the settings are read.
  const found = remove ? [] : await findings(invocation).catch((error) => [messageOf(error)]);
  const plan = remove
    ? planRemoval(target)
    : planInstall(target, join(import.meta.dirname, 'affected.cjs'), [
        ...(batch ? [] : ['eachEdit' as const]),
        ...usesOf(recipesIn(root)),
      ]);
  const say = (...lines: string[]): void => invocation.print(`${lines.join('\n')}\n`);

  if (!json && !remove) say(...preview(target, plan, found));
  applyChanges(plan.changes);
  if (remove && plan.changes.length > 0) removeEmptyFolders(target.folders);

  if (json) {
    const status = plan.changes.length === 0 ? 'unchanged' : remove ? 'removed' : 'installed';
    const files = plan.changes.map((change) => ({ path: change.path, action: actionOf(change) }));
    const [{ scope, settings }, { hooks, notes }] = [target, plan];
    return { stdout: toJson({ status, scope, settings, findings: found, hooks, files, notes }) };
  }
  say(...outcome(target, plan, remove));
  if (remove) return {};

  say('', 'One full run teaches the cache what each test uses, so that edits run fewer tests.');
  if (!process.stdin.isTTY || !process.stdout.isTTY || !(await confirm('Run it now? [Y/n] ')))
    return { stdout: 'Start it with `affected run --all`.\n' };
  // The hooks are installed whatever the tests say, so their verdict is not init's exit code.
  return { ...(await run([], { all: true }, invocation)), exitCode: 0 };
}

function preview(target: Target, plan: Plan, found: string[]): string[] {
  return [
    `Found in ${target.root}:`,
    ...found.map((line) => `  ${line}`),
    '',
    `Hooks, each running \`node ${target.args.join(' ')}\`:`,
    ...plan.hooks.map((hook) => `  ${hook.event.padEnd(20)}${hook.purpose}`),
    '',
  ];
}

function outcome(target: Target, plan: Plan, isRemoval: boolean): string[] {
  const unchanged = isRemoval
    ? `Nothing to remove from ${target.settings}`
    : `Already installed in ${target.settings}`;
  const files = plan.changes.map((change) => `${actionOf(change)} ${change.path}`);
  return [...(files.length > 0 ? files : [unchanged]), ...plan.notes];
}

function actionOf({ before, after }: FileChange): string {
  if (before === undefined) return 'created';
  return after === undefined ? 'deleted' : 'updated';
}

/** Enter means yes. Ctrl-C and Ctrl-D mean no. */
function confirm(question: string): Promise<boolean> {
  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  return new Promise((resolve) => {
    terminal.once('close', () => resolve(false));
    terminal.question(question, (answer) => {
      resolve(/^(y|yes)?$/i.test(answer.trim()));
      terminal.close();
    });
  });
}
