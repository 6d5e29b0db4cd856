import type { Output } from '@affected/claude';
import { examine, type Problem } from '@affected/claude/doctor/examine';
import { messageOf } from '@affected/core';
import { problemsWith, type Settings } from '@affected/recipes';
import { count, indent, toJson } from '@affected/report';
import { CONFIG_FILE } from '@affected/workspace';
import { EXIT, rootOf, type Invocation } from '../invocation.ts';
import { findings, recipesIn, usesOf } from './survey.ts';

/** `affected doctor`: what was found, whether the installed hook works, and what is wrong in the settings. */
export async function doctor(
  { json }: { json?: boolean },
  invocation: Invocation,
): Promise<Partial<Output>> {
  const root = rootOf(invocation);
  const troubles = new Set<string>();
  const found = await findings(invocation).catch((error: unknown) => {
    troubles.add(messageOf(error));
    return [];
  });
  let recipes: Settings | undefined;
  try {
    recipes = recipesIn(root);
  } catch (error) {
    troubles.add(messageOf(error));
  }

  const { hook, problems: inHooks } = await examine(
    root,
    process.env,
    recipes ? usesOf(recipes) : [],
  );
  const problems: Problem[] = [
    ...[...troubles].map((problem) => ({ where: root, problem, fix: 'Correct what it names.' })),
    ...(recipes ? problemsWith(recipes, process.env) : []).map((one) => ({
      where: CONFIG_FILE,
      ...one,
    })),
    ...inHooks,
  ];
  const exitCode = problems.length > 0 ? EXIT.failed : EXIT.passed;
  if (json) {
    const status = problems.length > 0 ? 'failed' : 'passed';
    return { exitCode, stdout: toJson({ status, findings: found, hook, problems }) };
  }
  const blocks = [
    [`Found in ${root}:`, ...[...found, `hook: ${hook}`].map(indent)].join('\n'),
    ...problems.map(({ where, problem, fix }) => `${where}\n${indent(`${problem}\nFix: ${fix}`)}`),
    problems.length > 0 ? count(problems.length, 'problem') : 'No problems',
  ];
  return { exitCode, stdout: `${blocks.join('\n\n')}\n` };
}
