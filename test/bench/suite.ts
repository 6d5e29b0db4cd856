import type { Command, Outcome } from '../support/timed-command.ts';

interface SuiteOptions {
  packages: number;
  testsPerPackage: number;
  /** One of the suite's own `layouts`. */
  layout: string;
}

/** A generated workspace in one ecosystem, with the tools that people use there today. */
export interface Suite {
  description: string;
  /** Writes, installs and commits the workspace that we are measured in. */
  create(root: string): Promise<void>;
  /** The whole suite without us, as commands to run in turn. */
  plainRun(root: string): Command[];
  testFileCount: number;
  leaf: EditSite;
  shared: EditSite;
  /** Top-level code in the shared package. */
  outside?: EditSite;
  peers: Peer[];
}

export interface SuiteDefinition {
  /** The first is the default. */
  layouts: [string, ...string[]];
  define(options: SuiteOptions): Suite;
}

export type EditKind = 'breaking' | 'harmless';

/** A function to edit, or a value that it uses. */
export interface EditSite {
  module: string;
  file: string;
  /** The test files that call the function, which a breaking edit must fail. */
  callers: string[];
  /** How many test files the module and its dependents have. */
  dependentTestFiles: number;
  /** The smallest speed-up over the fastest peer that meets the target, if there is one. */
  targetSpeedUp?: number;
  /** Each `serial` must give different compiled code, so that no cache has seen it. */
  edit(source: string, kind: EditKind, serial: number): string;
}

export interface Peer {
  name: string;
  /** Like `Suite.create`. Each tool has its own copy, so no watcher sees another's edits. */
  create(root: string): Promise<void>;
  /** Runs untimed before each edit, for a tool that would pay for the undoing of the last one. */
  settle?(root: string): Promise<void>;
  check(root: string, site: EditSite): Command;
  /** Whether the output names this test file as failing. */
  reportsFailure(outcome: Outcome, testFile: string): boolean;
  /** Background processes that count toward its memory. */
  residentPids?(root: string): Promise<number[]>;
}
