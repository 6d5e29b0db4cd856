import { fileURLToPath } from 'node:url';
import type { Access } from '@affected/process/recorder/access';
import { OwnFiles } from '@affected/process/recorder/own-files';
import type { Line, Miss, Script } from './report.ts';

/** What one or more processes used. */
export interface ProcessRecord {
  /** If not, all of them were git. */
  hasNode: boolean;
  accesses: Access[];
  /** What a module loader read or ran. */
  loaded: string[];
  misses: Miss[];
  scripts: Script[];
  /** Function source that was read as text. */
  sources: string[];
}

/** Nothing, if the process did not report to its end. */
export function recordsIn(
  lines: readonly Line[],
): { own: ProcessRecord; children: ProcessRecord } | undefined {
  const usage = lines.find((line) => line.type === 'usage');
  if (!usage) return undefined;
  const { accesses, sources, children } = usage;
  const own = new OwnFiles(usage.owned);
  const scripts = usage.scripts.filter(({ path }) => !own.has(path));
  const imported = lines.flatMap((line) => (line.type === 'import' ? fileURLToPath(line.url) : []));
  const loaded = [...usage.loaded, ...imported, ...scripts.map(({ path }) => path)];
  const misses = lines.filter((line) => line.type === 'miss');
  return {
    own: {
      hasNode: true,
      accesses,
      loaded: loaded.filter((path) => !own.has(path)),
      misses,
      scripts,
      sources,
    },
    children,
  };
}

/** A test may start one program a hundred times, so nothing is kept twice. */
export function joined(records: readonly Partial<ProcessRecord>[]): ProcessRecord {
  const scripts = new Map<string, Script[]>();
  for (const script of records.flatMap((record) => record.scripts ?? [])) {
    const forms = scripts.get(script.path) ?? [];
    const same = forms.find(({ code, format }) => code === script.code && format === script.format);
    if (!same) scripts.set(script.path, [...forms, { ...script }]);
    else if (!same.functions || !script.functions) same.functions = undefined;
    else same.functions = distinct([...same.functions, ...script.functions]);
  }
  return {
    hasNode: records.some(({ hasNode }) => hasNode),
    accesses: distinct(records.flatMap((record) => record.accesses ?? [])),
    loaded: [...new Set(records.flatMap((record) => record.loaded ?? []))],
    misses: distinct(records.flatMap((record) => record.misses ?? [])),
    scripts: [...scripts.values()].flat(),
    sources: [...new Set(records.flatMap((record) => record.sources ?? []))],
  };
}

function distinct<T>(items: readonly T[]): T[] {
  return [...new Map(items.map((item) => [JSON.stringify(item), item])).values()];
}
