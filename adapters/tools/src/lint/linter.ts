import {
  isWithin,
  lineageOf,
  parentOf,
  perObject,
  type Failure,
  type WorkspaceView,
} from '@affected/core';
import { globMatcher } from '@affected/workspace';
import type { Call, Texts } from '../execute.ts';
import type { Outcome } from '../outcome.ts';
import { relatedTo } from '../project/files.ts';
import { parseArguments, pathIn, type Arguments, type Invocation } from '../project/invocations.ts';

/** The names of the scripts that show best how a project lints. */
export const LINT_SCRIPTS = [/^lint$/, /^(?!.*(fix|staged|changed)).*(lint|check|ci)/];

/** One place from which the project runs a linter. */
export interface Setup extends Arguments {
  dir: string;
  /** Whether the project's own command reaches the file. */
  covers(file: string): boolean;
}

/** How a project sets a linter up. The same object until that changes or a file comes or goes. */
export interface Layout {
  setups: Setup[];
  /** Matches the files that the linter may know. */
  extensions: RegExp;
  /** Whether what it finds in a file may rest on the files that that one imports. */
  followsImports?: boolean;
  /** The files that configure it for a folder. */
  configsOf(folder: string, setup: Setup): string[];
}

export interface Linter {
  name: string;
  ecosystem: string;
  /** How many files one call should take. */
  filesPerCall: number;
  layoutOf(view: WorkspaceView): Layout;
  /** Changes when the installed tool does. */
  identityOf(setup: Setup, call: Call): unknown;
  /** An outcome for each file, in order. It need not name the file or its configs as inputs. */
  lint(files: readonly string[], setup: Setup, call: Call): Promise<Outcome[]>;
  lintBefore(file: string, texts: Texts, setup: Setup, call: Call): Promise<Failure[]>;
  /** The text with the linter's safe fixes. */
  fix(file: string, text: string, setup: Setup, call: Call): Promise<string>;
  /** Gets ready to lint files like this one. */
  warm?(file: string, setup: Setup, call: Call): Promise<unknown>;
  close?(): Promise<void>;
}

/** The project's own commands, and each home of a config that no command has to do with. */
export function setupsOf(
  invocations: readonly Invocation[],
  homes: readonly string[],
  takesValue: RegExp,
): Setup[] {
  const isScripted = relatedTo(invocations.map(({ dir }) => dir));
  const unscripted = homes
    .filter((home) => !isScripted(home))
    .map((dir): Invocation => ({ dir, runs: [[]] }));
  return [...invocations, ...unscripted].map((invocation) => setupOf(invocation, takesValue));
}

function setupOf({ dir, runs }: Invocation, takesValue: RegExp): Setup {
  const parsed = runs.map((words) => parseArguments(words, takesValue));
  const positionals = parsed.flatMap((run) => (run.positionals.length > 0 ? run.positionals : '.'));
  const matchers = positionals.map((path) => {
    const pattern = pathIn(dir, path);
    return /[*?{[(]/.test(path) ? globMatcher(pattern) : (file: string) => isWithin(pattern, file);
  });
  return {
    dir,
    flags: parsed[0]?.flags ?? new Map<string, string[]>(),
    positionals,
    covers: (file) => isWithin(dir, file) && matchers.some((matches) => matches(file)),
  };
}

const byDir = perObject(({ setups }: Layout) => new Map(setups.map((setup) => [setup.dir, setup])));

/** Those that could cover a file in the folder, the deepest first. */
export function setupsAround(folder: string, layout: Layout): Setup[] {
  return lineageOf(folder).flatMap((dir) => byDir(layout).get(dir) ?? []);
}

export function setupFor(file: string, layout: Layout, around?: Setup[]): Setup | undefined {
  if (layout.setups.length === 0 || !layout.extensions.test(file)) return undefined;
  return (around ?? setupsAround(parentOf(file), layout)).find((setup) => setup.covers(file));
}

export function configsFor(file: string, setup: Setup, layout: Layout): string[] {
  return layout.configsOf(parentOf(file), setup);
}

/** A linter under the set-up that covers some file. */
export interface Check {
  linter: Linter;
  layout: Layout;
  setup: Setup;
}
