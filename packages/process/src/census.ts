import { readdir, readFile } from 'node:fs/promises';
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
  const rows = await (process.platform === 'linux' ? fromProc() : fromPs()).catch(() => []);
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
async function fromProc(): Promise<Row[]> {
  const rows: Row[] = [];
  for (const name of (await readdir('/proc')).filter(Number)) {
    const status = await readFile(`/proc/${name}/status`, 'latin1').catch(() => '');
    const field = (key: string): number =>
      Number(new RegExp(`^${key}:\\s*(\\d+)`, 'm').exec(status)?.[1] ?? 0);
    const bytes = ((field('RssAnon') || field('VmRSS')) + field('VmSwap')) * 1024;
    rows.push({ pid: Number(name), parent: field('PPid'), group: field('NSpgid'), bytes });
  }
  return rows;
}

async function fromPs(): Promise<Row[]> {
  const { stdout } = await execa('ps', ['-A', '-o', 'pid=,ppid=,pgid=,rss='], { lines: true });
  return stdout.map((line) => {
    const [pid = 0, parent = 0, group = 0, kilobytes = 0] = line.trim().split(/\s+/).map(Number);
    return { pid, parent, group, bytes: kilobytes * 1024 };
  });
}
