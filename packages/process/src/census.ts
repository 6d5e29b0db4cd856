import { readdirSync, readFileSync } from 'node:fs';
import { attempt } from '@affected/core';
import { execa } from 'execa';

/** For a system that does not list its processes: a typical runner with its spare workers. */
const ASSUMED_BYTES = 400e6;

interface Row {
  pid: number;
  parent: number;
  group: number;
  bytes: number;
}

export interface Family {
  /** The memory of a group's leader with all its descendants. */
  bytes: number;
  /** Whether the group holds a process that has outlived its parent. */
  hasOrphans: boolean;
}

/** Looks at all processes once, and then answers for the leader of any process group. */
export async function takeCensus(): Promise<(leader: number) => Family> {
  const rows = process.platform === 'linux' ? fromProc() : await fromPs().catch(() => []);
  if (rows.length === 0) return () => ({ bytes: ASSUMED_BYTES, hasOrphans: false });
  return (leader) => {
    const tree = new Set(rows.filter(({ pid }) => pid === leader));
    for (const { pid } of tree) for (const row of rows) if (row.parent === pid) tree.add(row);
    return {
      bytes: [...tree].reduce((sum, { bytes }) => sum + bytes, 0),
      // One that has ended, and that nobody has reaped, holds no memory.
      hasOrphans: rows.some((row) => row.group === leader && row.bytes > 0 && !tree.has(row)),
    };
  };
}

/** Slim containers have no `ps`. Mapped files are left out, since processes share them. */
function fromProc(): Row[] {
  return (attempt(() => readdirSync('/proc')) ?? []).filter(Number).map((name) => {
    const status = attempt(() => readFileSync(`/proc/${name}/status`, 'utf8')) ?? '';
    const field = (line: RegExp): number => Number(line.exec(status)?.[1] ?? 0);
    const resident = field(/^RssAnon:\s*(\d+)/m) || field(/^VmRSS:\s*(\d+)/m);
    return {
      pid: Number(name),
      parent: field(/^PPid:\s*(\d+)/m),
      group: field(/^NSpgid:\s*(\d+)/m),
      bytes: (resident + field(/^VmSwap:\s*(\d+)/m)) * 1024,
    };
  });
}

async function fromPs(): Promise<Row[]> {
  const { stdout } = await execa('ps', ['-A', '-o', 'pid=,ppid=,pgid=,rss='], { lines: true });
  return stdout.map((line) => {
    const [pid = 0, parent = 0, group = 0, kilobytes = 0] = line.trim().split(/\s+/).map(Number);
    return { pid, parent, group, bytes: kilobytes * 1024 };
  });
}
