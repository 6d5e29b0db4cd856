// A script of its own, which the thin client loads where a config has recipes. It loads no library.
import type { Payload } from '@affected/claude/payload';
import type { Report } from '@affected/claude/protocol';
import { messageOf } from '@affected/core/errors';
import { audit } from './audit.ts';
import { refusalOf } from './guards.ts';
import { load } from './load.ts';
import { notify } from './notify.ts';
import { problemsWith, webhookUrl } from './problems.ts';
import { postReport } from './webhook.ts';

/**
 * Applies the recipes in each root's config text. All guard; of the others, the first root's count.
 * `reports` are given when Claude has finished.
 */
export function applyRecipes(
  event: Payload,
  configs: ReadonlyMap<string, string>,
  reports: readonly Report[],
): { refusal: string | undefined; notice: string } {
  const problems: string[] = [];
  const all = [...configs].flatMap(([root, text]) => {
    const { recipes, problem, isNew } = load(root, text);
    const outcome = recipes ? 'the earlier recipes stay in force' : 'no recipe is in force';
    if (problem && (isNew || event.name === 'SessionStart'))
      problems.push(`${problem}; ${outcome}`);
    return recipes ? [{ root, recipes }] : [];
  });
  const call = event.name === 'PreToolUse' ? event.calls[0] : undefined;
  const refusal = call && all.map((one) => refusalOf(call, one.root, one.recipes)).find(Boolean);

  for (const { root, recipes } of all.slice(0, 1)) {
    const url = recipes.webhook && webhookUrl(recipes.webhook, process.env);
    try {
      if (event.name === 'SessionStart')
        problems.push(
          ...problemsWith(recipes, process.env).map((one) => `${one.problem} ${one.fix}`),
        );
      else if (call && recipes.audit) audit(recipes.auditFile, event, call, refusal !== undefined);
      else if (url && reports.length > 0) postReport(url, root, reports);
      else if (!call && recipes.notify) notify(event, root, recipes.notify);
    } catch (error) {
      // A log that cannot be written must not take the refusal with it.
      problems.push(messageOf(error));
    }
  }
  return { refusal, notice: problems.map((problem) => `affected: ${problem}`).join('\n') };
}
