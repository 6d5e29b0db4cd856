import { basename } from 'node:path';
import type { Output } from '@affected/claude';
import {
  paletteOf,
  printableLine,
  renderHtml,
  renderMermaid,
  renderTree,
  toJson,
} from '@affected/report';
import { markModules } from '@affected/scheduler/explain';
import { isStdout, outputFile } from '../files.ts';
import type { Invocation } from '../invocation.ts';
import { requestFor, type SelectOptions } from './selection.ts';

export interface GraphOptions extends SelectOptions {
  mermaid?: boolean;
  html?: string;
}

export async function graph(
  paths: string[],
  options: GraphOptions,
  invocation: Invocation,
): Promise<Partial<Output>> {
  const { html } = options;
  const writePage = html === undefined ? undefined : outputFile('--html', html, invocation);
  const request = await requestFor(paths, options, invocation);
  const engine = invocation.engine();
  const plan = await engine.planInFull({
    ...request,
    selection: async () => ({ ...(await request.selection()), failing: true, reuse: 'all' }),
  });
  const modules = markModules(plan);
  const { files: changed, notes = [] } = plan.selection;

  if (options.json) return { stdout: toJson({ changed, notes, modules }) };
  if (options.mermaid) return { stdout: renderMermaid(modules) };
  if (!writePage)
    return { stdout: renderTree(modules, notes, paletteOf(invocation.screen.colour)) };
  writePage(renderHtml(modules, basename(engine.root), notes));
  return isStdout(html) ? {} : { stdout: `${printableLine(`Wrote ${html}`)}\n` };
}
