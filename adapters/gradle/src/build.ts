import {
  childOf,
  digestOf,
  messageOf,
  unverified,
  type Ending,
  type Module,
  type RunContext,
  type WorkspaceView,
} from '@affected/core';
import * as z from 'zod';
import { endingOfBuild, type BuildFailure } from './build-errors.ts';
import { inputsOfModel } from './build-inputs.ts';
import { discover, logicDigest } from './discovery.ts';
import { Gradle } from './gradle.ts';
import { launcherOf } from './installation.ts';
import { portable } from './portable.ts';
import { modelSchema, type Model } from './protocol.ts';

export const ECOSYSTEM = 'gradle';

/** The model is read from every project, in one thread, as they are configured. */
const MODEL_ARGS = [
  '--no-configuration-cache',
  '--no-configure-on-demand',
  '--no-parallel',
  '-Dorg.gradle.isolated-projects=false',
  '-Dorg.gradle.unsafe.isolated-projects=false',
];
const PLACES_KEPT = 5000;

/** A folder in which `gradle` can be run, with what Gradle has said about it. */
export class Build {
  readonly dir: string;
  readonly gradle: Gradle;
  /** Why the latest attempt to learn the model failed. */
  trouble: Ending | undefined;
  #learning: Promise<Model | undefined> | undefined;

  constructor(dir: string) {
    this.dir = dir;
    this.gradle = new Gradle(dir);
  }

  /** A project's module is named by its path, after the build's folder unless that is the root. */
  moduleNameOf(projectPath: string): string {
    return this.dir === '.' ? projectPath : this.dir + projectPath;
  }

  /** A build in a subfolder may be a corner that a session never touches, so it is not started ahead. */
  get isCentral(): boolean {
    return this.dir === '.';
  }

  get rootModule(): Module {
    const name = this.moduleNameOf(':');
    return { name, dir: this.dir, ecosystem: ECOSYSTEM, dependencies: [], isWorkspaceRoot: false };
  }

  /** The stored model, unless the build logic has changed since. It starts nothing. */
  knownModel(view: WorkspaceView): Promise<Model | undefined> {
    return this.#model(view, () => Promise.reject(new Error('not known'))).catch(() => undefined);
  }

  /** The stored model, or else Gradle's answer. If there is neither, `trouble` says why. */
  learn(view: WorkspaceView): Promise<Model | undefined> {
    this.#learning ??= this.#model(view, (context) => this.#ask(view, context))
      .catch((error: unknown) => {
        this.trouble = error instanceof BuildError ? error.ending : unverified(messageOf(error));
        return undefined;
      })
      .finally(() => (this.#learning = undefined));
    return this.#learning;
  }

  /** Notes that Gradle found all it needed under the present scripts. */
  noteWorking(view: WorkspaceView): void {
    if (this.#workedWith(view) !== logicDigest(view))
      view.notes.write(`gradle worked ${this.dir}`, logicDigest(view));
  }

  /** The places that its tests were seen to read undeclared. They outlast the model, for its sketch. */
  placesRead({ notes }: WorkspaceView): string[] {
    return notes.read(`gradle read ${this.dir}`, z.array(z.string())) ?? [];
  }

  notePlacesRead(paths: readonly string[], view: WorkspaceView): void {
    const known = new Set(this.placesRead(view));
    if (paths.some((path) => !known.has(path)))
      view.notes.write(
        `gradle read ${this.dir}`,
        [...new Set([...known, ...paths])].slice(-PLACES_KEPT),
      );
  }

  endingOf(failure: BuildFailure, view: WorkspaceView): Ending {
    const before = this.#workedWith(view);
    return endingOfBuild(failure, view.root, before !== undefined && before !== logicDigest(view));
  }

  #workedWith({ notes }: WorkspaceView): string | undefined {
    return notes.read(`gradle worked ${this.dir}`, z.string());
  }

  async #model(view: WorkspaceView, ask: (context: RunContext) => Promise<Model>): Promise<Model> {
    const context = view.contextOf(this.rootModule);
    const { identity } = launcherOf(view, this.dir, context.env);
    const hasBuildSrc = view.exists(childOf(this.dir, 'buildSrc'));
    return view.memo(`gradle model ${this.dir}`, context, modelSchema).get(
      async () => {
        const model = await ask(context);
        this.trouble = undefined;
        return { value: model, inputs: inputsOfModel(model, this.dir, view, context.env) };
      },
      digestOf([identity, discover(view).logic, hasBuildSrc]),
    );
  }

  /** What scripts write themselves is no input. Only asking again tells that from an edit made meanwhile. */
  async #ask(view: WorkspaceView, context: RunContext): Promise<Model> {
    const first = await this.#askOnce(view, context);
    if (first.reads.written.length === 0) return first;
    const { reads, ...model } = await this.#askOnce(view, context);
    const isInput = (path: string): boolean =>
      ![first.reads, reads].every(({ written }) => written.includes(path));
    const [files, probed] = [reads.files.filter(isInput), reads.probed.filter(isInput)];
    return { ...model, reads: { ...reads, files, probed } };
  }

  async #askOnce(view: WorkspaceView, { env }: RunContext): Promise<Model> {
    const result = await this.gradle.invoke({
      view,
      env,
      script: 'model.gradle',
      tasks: [':affectedModel'],
      args: MODEL_ARGS,
      isUrgent: true,
    });
    if (result.wasCut) throw new Error('Gradle was stopped');
    if (result.reply === undefined) throw new BuildError(this.endingOf(result, view));
    return portable(modelSchema.parse(JSON.parse(result.reply)), view.root);
  }
}

class BuildError extends Error {
  readonly ending: Ending;

  constructor(ending: Ending) {
    super(ending.note);
    this.ending = ending;
  }
}
