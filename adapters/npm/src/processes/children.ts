import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { attempt } from '@affected/core';
import type { Access } from '@affected/process/recorder/access';
import { unrecorded, type Recording } from '@affected/process/recorder/index';
import {
  namedIn,
  STARTS_CHILD,
  type Follower,
  type Launch,
} from '@affected/process/recorder/launches';
import { namesOnlyOwn, tracingTo, usedByGit, type GitEvent } from './git.ts';
import { commandsOf, hasPlainFlags } from './programs.ts';
import { joined, recordsIn, type ProcessRecord } from './record.ts';
import { linesIn, REPORT_VARIABLE } from './report.ts';

/** Goes first in a child's NODE_OPTIONS, from which the probe takes it out again. */
export const PRELOAD = `--require ${JSON.stringify(join(import.meta.dirname, 'node-probe.cjs'))}`;

// Taken now, since a test may replace them. Tests also look at the temporary folder that they give a child.
const { readFileSync, unlinkSync, writeFileSync } = fs;
const { hrtime, pid } = process;
const REPORTS = dirname(process.env[REPORT_VARIABLE] ?? join(tmpdir(), 'any'));
const STAMP = `affected-child-${pid}-${hrtime.bigint()}`;
let count = 0;

type Part = Partial<ProcessRecord>;

interface Child {
  launch: Launch;
  report: string;
  /** Nothing, if the report does not show all that the child used. */
  read(text: string): Part[] | undefined;
}

/** The children of a test that can tell what they use: this Node.js, and git in a folder of the test's own. */
export class Children {
  readonly #recording: Recording;
  readonly #started: Child[] = [];
  #record = joined([]);

  constructor(recording: Recording) {
    this.#recording = recording;
  }

  readonly follow: Follower = (launch) => attempt(() => this.#follow(launch));

  /** What they have used so far. One that is still running, or was killed, makes that blind. */
  collect(): ProcessRecord {
    const parts = this.#started.splice(0).flatMap((child) => unrecorded(() => partsOf(child)));
    return (this.#record = joined([this.#record, ...parts]));
  }

  #follow(launch: Launch): Record<string, string> | undefined {
    const { own } = this.#recording;
    const { env } = launch;
    const commands = commandsOf(launch) ?? [];
    const [first, second] = commands;
    if (!first) return undefined;
    const report = join(REPORTS, `${STAMP}-${(count += 1)}`);
    const accesses = commands
      .flatMap((command) => command.accesses)
      .filter((access) => !('path' in access && own.has(access.path)));
    // No record tells which of the variables that a test copies go to its child alone.
    const before: Part = { accesses: [...accesses, { kind: 'env', name: '*' }] };
    const expect = (heading: string, read: (text: string) => Part[] | undefined): void => {
      writeFileSync(report, heading, { flag: 'wx', mode: 0o600 });
      this.#started.push({ launch, report, read: (text) => read(text)?.concat(before) });
    };

    if (
      commands.every(({ program, args }) => program === 'git' && namesOnlyOwn(args, launch, own))
    ) {
      expect('', (text) => {
        const used = usedByGit(linesIn<GitEvent>(text), launch, own);
        return used && [{ accesses: used }];
      });
      return tracingTo(report);
    }
    const given = env.NODE_OPTIONS;
    const flags = [given?.match(/(?:[^\s"]|"[^"]*")+/g) ?? [], first.args];
    if (first.program !== 'node' || second || env.NODE_V8_COVERAGE || !flags.every(hasPlainFlags))
      return undefined;
    expect(`${JSON.stringify(this.#recording.heritage())}\n`, (text) => {
      const records = recordsIn(linesIn(text));
      return records && [records.own, records.children];
    });
    const NODE_OPTIONS = given === undefined ? PRELOAD : `${PRELOAD} ${given}`;
    return { NODE_OPTIONS, [REPORT_VARIABLE]: report };
  }
}

function partsOf(child: Child): Part[] {
  const parts = attempt(() => child.read(readFileSync(child.report, 'utf8')));
  attempt(() => unlinkSync(child.report));
  if (parts) return parts;
  const blind: Access = { kind: 'blind', why: STARTS_CHILD, ...namedIn(child.launch) };
  return [{ accesses: [blind] }];
}
