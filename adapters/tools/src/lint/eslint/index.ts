import { join, posix } from 'node:path';
import {
  childOf,
  digestOf,
  foldersOf,
  lineageOf,
  nameOf,
  perObject,
  remember,
  splitInput,
  type Failure,
  type Input,
  type RunContext,
  type Usage,
  type WorkspaceView,
} from '@affected/core';
import { inputSchema } from '@affected/core/schemas';
import { Pool, Resident, type Wanted } from '@affected/process';
import { installRecordsIn } from '@affected/workspace';
import * as z from 'zod';
import type { Call, Texts } from '../../execute.ts';
import { PRETTIER_CONFIGS } from '../../format/prettier.ts';
import { endingOf, fileInputs, plainMessage, usageOf, type Outcome } from '../../outcome.ts';
import { at, dataIn } from '../../project/data.ts';
import { pathIn } from '../../project/invocations.ts';
import { findPackage, notInstalled } from '../../project/programs.ts';
import type { Linter, Setup } from '../linter.ts';
import { layoutOf, optionsOf, suppressionsOf } from './layout.ts';
import { STALE, type Message, type Options, type Report, type Request } from './protocol.ts';

/** Unused and undefined names, the order of imports, and layout. */
const HALF_DONE =
  /(^|\/)(no-unused-(vars|imports|private-class-members)|no-undef|jsx-no-undef|no-unresolved|no-unassigned-vars|prefer-const|consistent-type-imports|no-useless-assignment|sort-imports|order)$|^(prettier|@stylistic|simple-import-sort|perfectionist)\/|^unused-directive$/;
/** Each file's footprint lists what the process has read. Beyond this many paths, whole modules stand for them. */
const MAX_PATHS = 150;

const answerSchema: z.ZodType<Report | typeof STALE> = z.union([
  z.literal(STALE),
  z.object({
    messages: z.array(
      z.object({
        ruleId: z.string().nullable(),
        severity: z.number(),
        message: z.string(),
        line: z.number().optional(),
      }),
    ),
    fixed: z.string().optional(),
    inputs: z.array(inputSchema),
    blind: z.string().optional(),
  }),
]);

type Host = Wanted & { options: Options };

/** A context lasts for one state of the disk. */
const hostsUnder = perObject<RunContext, Map<Setup, Host>>(() => new Map());

/** The project's own ESLint, kept warm in a process for each place that the project runs it from. */
export class ESLint implements Linter {
  readonly name = 'ESLint';
  readonly ecosystem = 'npm';
  readonly filesPerCall = 1;
  readonly layoutOf = remember(layoutOf);
  readonly #hosts = new Pool<{ resident: Resident; view?: WorkspaceView }>();

  identityOf({ dir }: Setup, { view }: Call): unknown {
    return findPackage('eslint', dir, view)?.version;
  }

  async lint([file = '']: readonly string[], setup: Setup, call: Call): Promise<Outcome[]> {
    const report = await this.#ask({ file, texts: [], fixes: false }, setup, call);
    const ending = endingOf(failuresIn(report.messages, file, setup, call.view));
    return [{ ending, usage: usageIn(report, setup, call.view) }];
  }

  async lintBefore(file: string, earlier: Texts, setup: Setup, call: Call): Promise<Failure[]> {
    const { extensions } = this.layoutOf(call.view);
    const texts = [...earlier].filter(
      (entry): entry is [string, string] => entry[1] !== undefined && extensions.test(entry[0]),
    );
    const { messages } = await this.#ask({ file, texts, fixes: false }, setup, call);
    return failuresIn(messages, file, setup, call.view);
  }

  async fix(file: string, text: string, setup: Setup, call: Call): Promise<string> {
    return (
      (await this.#ask({ file, texts: [[file, text]], fixes: true }, setup, call)).fixed ?? text
    );
  }

  warm(file: string, setup: Setup, call: Call): Promise<unknown> {
    return this.lint([file], setup, call);
  }

  close(): Promise<void> {
    return this.#hosts.close();
  }

  #hostFor(setup: Setup, call: Call): Host {
    const { view, context } = call;
    const { dir } = setup;
    const layout = this.layoutOf(view);
    const options = optionsOf(setup, layout, view.root);
    const installed = this.identityOf(setup, call) ?? notInstalled(this.name);
    return {
      options,
      dir,
      key: digestOf([dir, context.env, context.node]),
      setting: digestOf([
        [options, installed, layout.configs],
        unseenFiles(dir, view).map((file) => view.digest(`file:${file}`)),
      ]),
    };
  }

  async #ask(
    question: Pick<Request, 'file' | 'texts' | 'fixes'>,
    setup: Setup,
    call: Call,
    startsLeft = 3,
  ): Promise<Report> {
    const { view, context, signal } = call;
    const { dir } = setup;
    const { options, ...wanted } = hostsUnder(context).getOrInsertComputed(setup, () =>
      this.#hostFor(setup, call),
    );
    const start = (): { resident: Resident } => ({
      resident: new Resident(this.name, 'eslint-host.js', join(view.root, dir), context),
    });
    const answer = await this.#hosts.use(wanted, start, async (host) => {
      const request: Request = {
        ...question,
        options,
        epoch: context.epoch,
        isFirst: host.view !== view,
      };
      host.view = view;
      const work = host.resident.call('lint', request, answerSchema);
      const reply = await (signal ? host.resident.cancellable(work, signal) : work).catch(
        (error: unknown): typeof STALE => {
          // Another request found it stale while this one waited.
          if (this.#hosts.holds(host.resident)) throw error;
          return STALE;
        },
      );
      if (reply === STALE) void this.#hosts.retire(host.resident);
      return reply;
    });
    if (answer !== STALE) return answer;
    if (startsLeft === 0) throw new Error('the files that ESLint reads kept changing');
    return this.#ask(question, setup, call, startsLeft - 1);
  }
}

/** What stands for the installed plugins, and what Prettier's plugin reads in a thread of its own. */
function unseenFiles(dir: string, view: WorkspaceView): string[] {
  const layoutRules = lineageOf(dir)
    .flatMap((folder) =>
      [...PRETTIER_CONFIGS, '.prettierignore', '.editorconfig'].map((name) =>
        childOf(folder, name),
      ),
    )
    .filter((file) => view.files.has(file));
  const bun = lineageOf(dir).map((folder) => childOf(folder, 'bun.lock'));
  return [...installRecordsIn(dir), ...bun, ...layoutRules];
}

function failuresIn(
  messages: Message[],
  file: string,
  setup: Setup,
  view: WorkspaceView,
): Failure[] {
  const { dir, flags } = setup;
  const failsOnWarnings = flags.get('--max-warnings')?.[0] === '0' && !flags.has('--quiet');
  const errors = messages.filter(({ severity }) => severity === 2);
  const suppressions = errors.length > 0 && dataIn(view, pathIn(dir, suppressionsOf(setup)));
  const isSuppressed = ({ ruleId }: Message): boolean =>
    errors.filter((error) => error.ruleId === ruleId).length <=
    Number(at(suppressions, posix.relative(dir, file), ruleId ?? '', 'count') ?? 0);
  return messages
    .filter((message) => (errors.includes(message) ? !isSuppressed(message) : failsOnWarnings))
    .map(({ ruleId, message, line }) => {
      const name = ruleId ?? (message.startsWith('Unused eslint-') ? 'unused-directive' : 'parse');
      const waitsForStop = HALF_DONE.test(name) || undefined;
      return { name, message: plainMessage(message, view.root), file, line, waitsForStop };
    });
}

function usageIn({ inputs, blind }: Report, { dir }: Setup, view: WorkspaceView): Usage {
  const unseen = fileInputs(unseenFiles(dir, view));
  const paths = inputs.filter((input) => !input.startsWith('env:'));
  if (paths.length <= MAX_PATHS) return usageOf([...inputs, ...unseen], blind);

  // One file of a package brings all of that package into the footprint.
  const standIns = new Map<string | undefined, Input>();
  const outsideTree = paths.filter((input) => {
    const [, path] = splitInput(input);
    if (!view.files.has(path))
      return view.exists(path)
        ? !foldersOf(view.files).has(path)
        : !/^\.|\.json$/.test(nameOf(path));
    standIns.set(
      lineageOf(path).find((folder) => view.files.has(childOf(folder, 'package.json'))),
      `file:${path}`,
    );
    return false;
  });
  return usageOf([...standIns.values(), ...outsideTree, ...unseen], blind ?? 'reads other files');
}
