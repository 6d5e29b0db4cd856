import type { Input } from '@affected/core';

/** What the project's own command says. Paths are absolute. */
export interface Options {
  root: string;
  config: string | undefined;
  /** Whether the config is of the kind that ESLint 9 replaced. */
  isLegacy: boolean;
  /** For a legacy config: the extensions that the command names, or nothing if it gives globs. */
  extensions: string[] | undefined;
  ignorePatterns: string[];
  ignorePath: string | undefined;
  rulePaths: string[];
  flags: string[];
  switches: string[];
  /** The words that add to the config, such as `--rule` with its value. */
  overrides: string[];
}

export interface Request {
  options: Options;
  epoch: string;
  /** Relative to the root, as are the files in `texts`. */
  file: string;
  /** Stand-ins for what is on disk. */
  texts: [file: string, text: string][];
  fixes: boolean;
  /** Whether the disk may have changed since the last request. */
  isFirst: boolean;
}

export interface Message {
  ruleId: string | null;
  severity: number;
  message: string;
  line?: number | undefined;
}

export interface Report {
  messages: Message[];
  fixed?: string | undefined;
  /** All that the process has used since it started, as plugins keep what they read. */
  inputs: Input[];
  blind?: string | undefined;
}

/** Something that the process holds has changed, so it takes a new one to answer. */
export const STALE = 'stale';
