import { join } from 'node:path';
import { remember, type Formatter, type RunContext, type WorkspaceView } from '@affected/core';
import { execute, ToolError } from '../execute.ts';
import { configsFor, setupFor, type Setup } from '../lint/linter.ts';
import { biomeCommand, biomeLayout } from '../project/biome.ts';
import { at, dataIn } from '../project/data.ts';

/** What it says of half-done code, and of files that it is told to leave. */
const DECLINED = /parsing errors|was not formatted|aren't fixed/;
/** Biome formats at most a part of these, so another formatter may have the whole. */
const MIXED = /\.(vue|svelte|astro|html)$/;

/** The project's own Biome. */
export class BiomeFormatter implements Formatter {
  readonly #rival: Formatter;
  readonly #layoutOf = remember((view) =>
    biomeLayout(view, ['format', 'check', 'ci'], [/^(format|fmt)$/], (settings) =>
      settings.some((one) => at(one, 'formatter') ?? at(one, 'javascript', 'formatter')),
    ),
  );

  /** Where `rival` is configured too, Biome formats only if a script has it do so. */
  constructor(rival: Formatter) {
    this.#rival = rival;
  }

  nameFor(file: string, view: WorkspaceView): string | undefined {
    return this.#setupFor(file, view) && 'Biome';
  }

  async format(
    file: string,
    text: string,
    context: RunContext,
    view: WorkspaceView,
  ): Promise<string> {
    const setup = this.#setupFor(file, view);
    if (!setup) return text;
    const call = { view, context };
    const command = [
      ...biomeCommand('format', setup, call),
      `--stdin-file-path=${join(view.root, file)}`,
    ];
    const exit = await execute(command, join(view.root, setup.dir), call, text);
    if (exit.code === 0) return exit.stdout || text;
    if (DECLINED.test(exit.stderr)) return text;
    throw new ToolError('Biome', exit);
  }

  async close(): Promise<void> {}

  #setupFor(file: string, view: WorkspaceView): Setup | undefined {
    const layout = this.#layoutOf(view);
    const setup = setupFor(file, layout);
    if (!setup || setup.flags.get('--formatter-enabled')?.includes('false')) return undefined;
    const isOff = configsFor(file, setup, layout).some(
      (config) => at(dataIn(view, config), 'formatter', 'enabled') === false,
    );
    const isScripted = setup.flags.has('--command') && !MIXED.test(file);
    return isOff || (!isScripted && this.#rival.nameFor(file, view)) ? undefined : setup;
  }
}
