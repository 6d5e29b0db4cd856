import { resolve } from 'node:path';
import {
  childOf,
  lineageOf,
  parentOf,
  relativeTo,
  remember,
  type Failure,
  type Usage,
  type WorkspaceView,
} from '@affected/core';
import { installRecordsIn } from '@affected/workspace';
import type { Call, Exit } from '../execute.ts';
import { fileInputs, plainMessage, usageOf } from '../outcome.ts';
import { BIOME_PACKAGE, biomeCommand, biomeLayout, readsOtherFiles } from '../project/biome.ts';
import { at } from '../project/data.ts';
import { wordsOf } from '../project/invocations.ts';
import { findPackage, findProgram, identityOf } from '../project/programs.ts';
import { LINT_SCRIPTS, type Setup } from './linter.ts';
import { ProgramLinter } from './program-linter.ts';

const PASSED_ON = /^--(only|skip|error-on-warnings|(linter|assist)-enabled|enforce-assist)$/;
const HALF_DONE =
  /^assist\/|\/(noUnused\w+|noUndeclaredVariables|noUnresolvedImports|useConst|useImportType)$/;
/** A line of the one report whose form all versions share. */
const ANNOTATION = /^::(error|warning) title=(.*?),file=(.*?),line=(\d+),.*?::(.*)$/gm;

export class Biome extends ProgramLinter {
  readonly name = 'Biome';
  readonly ecosystem = 'npm';
  readonly layoutOf = remember((view) =>
    biomeLayout(view, ['lint', 'check', 'ci'], LINT_SCRIPTS, (settings) =>
      settings.every((one) => at(one, 'linter', 'enabled') !== false),
    ),
  );

  identityOf({ dir }: Setup, call: Call): unknown {
    const installed = findPackage(BIOME_PACKAGE, dir, call.view);
    return installed?.version ?? identityOf(findProgram('biome', call), dir, call);
  }

  protected lintCommand(setup: Setup, call: Call): string[] {
    const report = ['--reporter=github', '--max-diagnostics=none', '--no-errors-on-unmatched'];
    return [...this.#check(setup, call), ...report, '--files-ignore-unknown=true'];
  }

  protected fixCommand(path: string, setup: Setup, call: Call): string[] {
    return [...this.#check(setup, call), '--write', `--stdin-file-path=${path}`];
  }

  protected findingsIn({ stdout }: Exit, { dir, flags }: Setup, root: string): Failure[] {
    return [...stdout.matchAll(ANNOTATION)]
      .filter(([, severity]) => severity === 'error' || flags.has('--error-on-warnings'))
      .map((match) => match.map(unescaped))
      .map(([, , name = '', path = '', line, message = '']) => ({
        name,
        message: plainMessage(message, root),
        file: relativeTo(root, resolve(root, dir, path)),
        line: Number(line),
        waitsForStop: HALF_DONE.test(name) || undefined,
      }));
  }

  protected usageOf(file: string, setup: Setup, view: WorkspaceView): Usage {
    const folder = parentOf(file);
    // A package's dependencies turn rules on.
    const consulted = lineageOf(folder).flatMap((dir) =>
      ['package.json', '.gitignore', '.ignore'].map((name) => childOf(dir, name)),
    );
    const configs = this.layoutOf(view).configsOf(folder, setup);
    return setup.flags.has('--only') || configs.some((config) => readsOtherFiles(view, config))
      ? usageOf(fileInputs([...consulted, ...installRecordsIn(folder)]), 'reads other files')
      : usageOf(fileInputs(consulted));
  }

  /** `check` adds the assist's actions, which Biome 1 cannot report by line. Layout is the formatter's. */
  #check(setup: Setup, call: Call): string[] {
    const [command = 'lint'] = setup.flags.get('--command') ?? [];
    const isOld = findPackage(BIOME_PACKAGE, setup.dir, call.view)?.version.startsWith('1.');
    return command === 'lint' || isOld
      ? [
          ...biomeCommand('lint', setup, call),
          ...wordsOf(setup, /^--(only|skip|error-on-warnings)$/),
        ]
      : [
          ...biomeCommand('check', setup, call),
          '--formatter-enabled=false',
          ...wordsOf(setup, PASSED_ON),
        ];
  }
}

function unescaped(text: string): string {
  return text.replace(/%(25|0A|0D|2C|3A)/g, decodeURIComponent);
}
