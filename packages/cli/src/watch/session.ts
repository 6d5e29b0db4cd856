import { existsSync } from 'node:fs';
import { messageOf, UserError } from '@affected/core';
import { FORMAT } from '@affected/core/explanation';
import {
  listSome,
  paletteOf,
  printable,
  printableLine,
  renderRun,
  type Palette,
} from '@affected/report';
import type { Engine } from '@affected/scheduler';
import type { Mark } from '@affected/workspace';
import type { Choice, ChoosingRequest } from '../commands/selection.ts';
import type { Invocation } from '../invocation.ts';
import { ERASE_LINE } from '../progress.ts';
import { verify, type VerifyOptions } from '../verify.ts';
import { KEY_HELP } from './keys.ts';
import { Trigger } from './trigger.ts';

/** Swap, backup and lock files. */
const EDITOR_FILE = /(\.sw[a-p]x?|~)$|(^|\/)\.?#[^/]*$/;
/** A task that writes source looks like an editor until it ends, so it must get to end. */
const MAX_NUDGES = 3;

type Occasion = 'start' | 'edits' | 'failures' | 'all';

const REUSE = {
  start: 'passes',
  edits: 'all',
  failures: 'passes',
  all: 'none',
} as const satisfies Record<Occasion, Choice['reuse']>;

/** The tree that a verdict was about. */
interface Baseline {
  files: ReadonlySet<string>;
  mark: Mark;
}

/**
 * waiting ──edit or key──▶ checking ──verdict──▶ waiting
 *
 * An edit during a check joins that check, which ends only when its verdict fits the disk.
 */
export class Session {
  readonly #request: ChoosingRequest;
  readonly #options: VerifyOptions;
  readonly #invocation: Invocation;
  readonly #engine: Engine;
  readonly #palette: Palette;
  readonly #trigger: Trigger;
  #baseline: Baseline;
  /** As of the last check. Unknown if that had no verdict. */
  #unformatted: string[] | undefined;
  #asked: Occasion | undefined = 'start';
  /** What the trigger's prompt does in the present state. */
  #onPrompt: (isAfterBurst: boolean) => void = () => {};

  constructor(request: ChoosingRequest, options: VerifyOptions, invocation: Invocation) {
    this.#request = request;
    this.#options = options;
    this.#invocation = invocation;
    this.#engine = invocation.engine();
    this.#palette = paletteOf(invocation.screen.colour);
    this.#baseline = this.#present();
    this.#trigger = new Trigger(
      this.#engine.root,
      (isAfterBurst) => this.#onPrompt(isAfterBurst),
      (notice) => this.#say(this.#palette.yellow(printable(notice))),
    );
  }

  ask(occasion: Occasion): void {
    this.#asked = occasion;
    this.#onPrompt(false);
  }

  async run(): Promise<void> {
    this.#invocation.hangUp.addEventListener('abort', () => this.#onPrompt(false));
    try {
      await this.#look();
      for (let next = await this.#wait(); next; next = await this.#wait()) await this.#check(next);
    } finally {
      this.#trigger.close();
    }
  }

  async #wait(): Promise<Occasion | undefined> {
    let isAfterBurst = false;
    while (!this.#invocation.hangUp.aborted) {
      const asked = this.#asked;
      this.#asked = undefined;
      if (asked) return asked;
      const prompted = new Promise<boolean>((resolve) => (this.#onPrompt = resolve));
      if (!this.#trigger.isInBurst) {
        await this.#look();
        const isEdited = this.#editsSince(this.#baseline).length > 0;
        if (isEdited && isAfterBurst) return 'edits';
        // This may be the start of a burst whose events are still on their way.
        if (isEdited) this.#trigger.stir();
      }
      isAfterBurst = await prompted;
    }
    return undefined;
  }

  async #check(occasion: Occasion): Promise<void> {
    const startedAt = performance.now();
    const { bold, dim, red } = this.#palette;
    const before = this.#baseline;
    const headings = {
      start: 'Checking the changes so far',
      edits: `Changed: ${listSome(this.#editsSince(before), 3)}`,
      failures: 'Rerunning the failures',
      all: 'Running everything',
    };
    this.#say(bold(printableLine(`── ${headings[occasion]}`)));
    this.#baseline = this.#present();
    this.#onPrompt = this.#nudger();
    try {
      const request = { ...this.#request, selection: () => this.#choose(occasion, before) };
      const { report, plan } = await verify(request, this.#options, this.#invocation);
      this.#baseline = { files: plan.project.view.files, mark: plan.mark };
      this.#unformatted = report.tasks.flatMap(({ kind, status, file = '' }) =>
        kind === FORMAT && status !== 'passed' ? [file] : [],
      );
      this.#invocation.print(renderRun(report, performance.now() - startedAt, this.#palette));
    } catch (error) {
      if (this.#invocation.hangUp.aborted) return;
      this.#unformatted = undefined;
      this.#say(`${red('Not verified:')} ${printable(messageOf(error))}`);
    }
    this.#say(`${dim(`Watching for changes. ${KEY_HELP}`)}\n`);
  }

  /** What `run` would select, with the saves since the last verdict and whatever still fails. */
  async #choose(occasion: Occasion, before: Baseline): Promise<Choice> {
    const choice = await this.#request.selection();
    const edits = this.#editsSince(before);
    const inDoubt = new Set([...edits, ...(this.#unformatted ?? choice.edited)]);
    return {
      ...choice,
      files: [...new Set([...choice.files, ...edits])],
      all: choice.all === true || occasion === 'all',
      failing: this.#engine.state.records.hasFailures(),
      reuse: REUSE[occasion],
      edited: choice.edited.filter((file) => occasion !== 'edits' || inDoubt.has(file)),
    };
  }

  /** Any plan makes the tasks give way that an edit has overtaken. */
  #nudger(): () => void {
    let seen = this.#present();
    let nudges = 0;
    const nudge = async (): Promise<void> => {
      await this.#look();
      const edits = this.#editsSince(seen);
      seen = this.#present();
      if (edits.length === 0 || nudges >= MAX_NUDGES) return;
      const project = await this.#engine.project(this.#request);
      if (edits.every((file) => project.isData(file))) return;
      nudges += 1;
      await this.#engine.plan({
        ...this.#request,
        selection: () => Promise.resolve({ files: [], reuse: 'all' }),
      });
    };
    // The check meets the same trouble, and reports it.
    return () => void (this.#invocation.hangUp.aborted || nudge().catch(() => {}));
  }

  async #look(): Promise<void> {
    const { state } = this.#engine;
    const startedAt = performance.now();
    if (!existsSync(state.root)) throw new UserError(`${state.root} is gone`);
    await state.sweep(this.#request.env);
    if (!this.#invocation.hangUp.aborted)
      this.#trigger.follow(state.tree.folders, performance.now() - startedAt);
  }

  #present(): Baseline {
    const { tree, disk } = this.#engine.state;
    return { files: tree.files, mark: disk.mark() };
  }

  /** As of the last sweep. What a task wrote is nobody's edit. */
  #editsSince({ files, mark }: Baseline): string[] {
    const { tree, disk, outputs } = this.#engine.state;
    return [...new Set([...files, ...tree.files])].filter(
      (file) => disk.touchedSince(file, mark) && !EDITOR_FILE.test(file) && !outputs.explains(file),
    );
  }

  #say(line: string): void {
    const { screen, print } = this.#invocation;
    print(`${screen.isLive ? ERASE_LINE : ''}${line}\n`);
  }
}
