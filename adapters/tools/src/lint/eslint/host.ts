// A resident process that lints with the ESLint installed at its working directory.
import { readFileSync } from 'node:fs';
import { extname, join } from 'node:path';
import { serve } from '@affected/process/serve';
import type { ESLint } from 'eslint';
import { open } from './open.ts';
import { STALE, type Options, type Report, type Request } from './protocol.ts';
import { Reads } from './reads.ts';

const KEEPS_IMPORTS = /\/no-(cycle|unused-modules)$/;

interface Config {
  rules?: Record<string, unknown>;
  parser?: string | null;
  parserOptions?: Record<string, unknown>;
  languageOptions?: { parserOptions?: Record<string, unknown> };
}

class Host {
  readonly #options: Options;
  readonly #epoch: string;
  readonly #reads: Reads;
  readonly #linters = new Map<boolean, Promise<ESLint>>();
  /** The files of which TypeScript holds another text than the disk, with that text if it is known. */
  readonly #diverged = new Map<string, string | undefined>();

  constructor({ options, epoch }: Request) {
    // Under CI, typescript-eslint takes each process for one that will never see an edit.
    process.env.TSESTREE_SINGLE_RUN = 'false';
    this.#options = options;
    this.#epoch = epoch;
    this.#reads = new Reads(options.root);
  }

  async answer({ epoch, file, texts, fixes, isFirst }: Request): Promise<Report | typeof STALE> {
    const reads = this.#reads;
    const changed = reads.sweep();
    const isUnsure = (reads.blind && epoch !== this.#epoch) || (reads.hasChild && isFirst);
    if (!changed || isUnsure) return STALE;
    for (const path of changed) this.#diverged.set(path, undefined);

    const given = new Map(texts);
    const config = await this.#configOf(file);
    reads.keepsImports ||= Object.entries(config?.rules ?? {}).some(
      ([name, setting]) =>
        KEEPS_IMPORTS.test(name) && !['0', 'off'].includes(String([setting].flat()[0])),
    );
    if (config && isTyped(config) && !(await this.#updateTypes(given, file))) return STALE;
    const result = config && (await this.#lint(file, config, given.get(file), fixes));
    const messages = (result?.messages ?? []).map(({ ruleId, severity, message, line }) => ({
      ruleId,
      severity,
      message,
      line,
    }));
    return { messages, fixed: result?.output, inputs: [...reads.inputs], blind: reads.blind };
  }

  /** TypeScript learns of a file's text only when that file is linted. Says whether that could be done. */
  async #updateTypes(given: ReadonlyMap<string, string>, except: string): Promise<boolean> {
    for (const file of new Set([...this.#diverged.keys(), ...given.keys()])) {
      const text = given.get(file);
      if (file === except || (text !== undefined && this.#diverged.get(file) === text)) continue;
      const config = await this.#configOf(file);
      const result =
        config &&
        isTyped(config) &&
        (await this.#lint(file, config, text, false).catch(() => undefined));
      if ((!result || result.fatalErrorCount > 0) && text === undefined) return false;
    }
    return true;
  }

  async #lint(
    file: string,
    config: Config,
    given: string | undefined,
    fixes: boolean,
  ): Promise<ESLint.LintResult | undefined> {
    const filePath = join(this.#options.root, file);
    if (isTyped(config)) {
      this.#reads.compiles(file);
      if (given === undefined) this.#diverged.delete(file);
      else this.#diverged.set(file, fixes ? undefined : given);
    }
    const text = given ?? this.#reads.unrecorded(() => readFileSync(filePath, 'utf8'));
    const linter = await this.#linter(fixes);
    return (await linter.lintText(text, { filePath, warnIgnored: false }))[0];
  }

  /** Nothing for a file that the project's command would pass over. */
  async #configOf(file: string): Promise<Config | undefined> {
    const { root, isLegacy, extensions } = this.#options;
    const linter = await this.#linter(false);
    if (await linter.isPathIgnored(join(root, file))) return undefined;
    const config = (await linter.calculateConfigForFile(join(root, file))) as Config | undefined;
    if (!isLegacy || !extensions) return config;
    // Without `--ext`, other extensions count where an override names them, which gives them a parser.
    const isNamed =
      extensions.length > 0
        ? extensions.includes(extname(file))
        : file.endsWith('.js') || (config?.parser && /\.([cm]?[jt]sx?|vue|svelte)$/.test(file));
    return isNamed ? config : undefined;
  }

  #linter(fixes: boolean): Promise<ESLint> {
    const linter = this.#linters.get(fixes) ?? open(this.#options, fixes);
    this.#linters.set(fixes, linter);
    return linter;
  }
}

function isTyped({
  languageOptions,
  parserOptions = languageOptions?.parserOptions,
}: Config): boolean {
  return Object.entries(parserOptions ?? {}).some(
    ([key, value]) => /project(Service)?$|^programs$/.test(key) && value,
  );
}

let host: Host | undefined;
let queue: Promise<unknown> = Promise.resolve();

serve({
  lint: (request: Request) => {
    const answer = queue.then(() => (host ??= new Host(request)).answer(request));
    queue = answer.catch(() => {});
    return answer;
  },
});
