import fs from 'node:fs';
import type { Access } from '@affected/process/recorder/access';
import type { FunctionUse } from '@affected/process/recorder/functions';
import type { Owned } from '@affected/process/recorder/own-files';
import type { NamedError } from '../hosted/endings.ts';
import type { Format } from '../shape.ts';
import type { ProcessRecord } from './record.ts';

/** Names the file that a child reports to. Its first line holds the child's heritage. */
export const REPORT_VARIABLE = 'AFFECTED_REPORT';

/** One of the project's modules, as V8 compiled it. */
export interface Script {
  path: string;
  code: string;
  format: Format;
  functions: FunctionUse[] | undefined;
}

/** An `import` that found no file. `entry` is the one that a package's manifest promised. */
export interface Miss {
  specifier: string;
  importer: string | undefined;
  entry: string | undefined;
}

export type Line =
  | ({ type: 'failure' } & NamedError)
  | { type: 'import'; url: string }
  | ({ type: 'miss' } & Miss)
  | { type: 'compiled'; code: string }
  | {
      type: 'usage';
      accesses: Access[];
      /** What a module loader read or ran. */
      loaded: string[];
      scripts: Script[];
      sources: string[];
      owned: Owned;
      children: ProcessRecord;
    };

// Taken now, since a test may replace them.
const [writeSync, parse, stringify] = [fs.writeSync, JSON.parse, JSON.stringify];

/** A process reports in lines of JSON. The host of node:test opens this descriptor for it. */
export const destination = { fd: 3 };

export function report(line: Line): void {
  try {
    writeSync(destination.fd, `${stringify(line)}\n`);
  } catch {
    // The process must go on as it would without us. With no last line, its test is blind.
  }
}

/** A line without its end was cut off by a crash. */
export function linesIn<T = Line>(text: string): T[] {
  return text
    .split('\n')
    .slice(0, -1)
    .map((line) => parse(line) as T);
}
