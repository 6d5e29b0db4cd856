// Part of the thin client: it loads no library.
import { basename } from 'node:path';
import type { Report } from '@affected/claude/protocol';
import { clip, count, listSome } from '@affected/report/text';
import { startDetached } from './detached.ts';

const LINE_LIMIT = 600;

/** Hands the report to a process of its own, so that no endpoint can delay Claude. */
export function postReport(url: string, root: string, reports: readonly Report[]): void {
  const all = (part: 'changed' | 'failing' | 'unverified'): string[] =>
    reports.flatMap((report) => report[part]);
  const [changed, failing, unverified] = [all('changed'), all('failing'), all('unverified')];
  const passed = reports.reduce((sum, report) => sum + report.passed, 0);
  const lines = [
    `Claude finished in ${basename(root)}.`,
    changed.length > 0
      ? `${count(changed.length, 'file')} changed: ${listSome(changed, 5)}`
      : 'No file changed.',
    `${count(passed, 'check')} passed.`,
    failing.length > 0 ? `Still failing: ${listSome(failing, 5)}` : [],
    unverified.length > 0 ? `Not verified: ${listSome(unverified, 2)}` : [],
  ];
  const text = lines
    .flat()
    .map((line) => escaped(clip(line, LINE_LIMIT)))
    .join('\n');
  // The URL is a secret, and any user can read a process's arguments.
  startDetached(process.execPath, [`${import.meta.dirname}/webhook.cjs`], {
    ...process.env,
    AFFECTED_POST: JSON.stringify({ url, text }),
  });
}

/** In Slack, `<!channel>` in a file's name would call everyone. */
function escaped(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}
