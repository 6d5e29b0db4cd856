import { idOf, storedSnapshot, type Attempt, type Remote, type Snapshots } from '@affected/cache';
import { digestOf } from '@affected/core';
import { footprintSchema } from '@affected/core/schemas';
import * as z from 'zod';
import type { Entry, Plan, Ran, Step } from './plan.ts';
import type { Project } from './project.ts';
import { CACHE_FORMAT } from './state.ts';

/** Enough for the last few commits that changed what a test uses. */
const PASSES_SHARED = 8;

const passesSchema = z.array(z.object({ footprint: footprintSchema, durationMs: z.number() }));
type Pass = z.infer<typeof passesSchema>[number];

/** One check's use of the shared cache. A record holds a test's latest passes, and each is compared here. */
export class Sharing {
  readonly #remote: Remote;
  readonly #snapshots: Snapshots;
  readonly #passes = new Map<string, Promise<Pass[]>>();
  readonly #transfers = new Map<string, Promise<void>>();

  constructor(remote: Remote, snapshots: Snapshots) {
    this.#remote = remote;
    this.#snapshots = snapshots;
  }

  get notes(): string[] {
    const { trouble } = this.#remote;
    return trouble === undefined
      ? []
      : [`The shared cache ${trouble}. The verdict does not need it.`];
  }

  async passesOf(entry: Entry, project: Project): Promise<Attempt[]> {
    const passes = await this.#read(nameOf(entry, project));
    await Promise.all(passes.flatMap(snapshotsOf).map((id) => this.#download(id)));
    return passes.map((pass) => ({ ...pass, ending: { status: 'passed', failures: [] } }));
  }

  /** Adds the check's passes, and takes back those that it has shown to be wrong. */
  async publish({ steps, project }: Plan, ran: ReadonlyMap<string, Ran>): Promise<void> {
    if (!this.#remote.isWritable) return;
    await Promise.all(steps.map((step) => this.#publish(step, project, ran.get(step.key))));
  }

  async #publish(step: Step, project: Project, ran: Ran | undefined): Promise<void> {
    const attempt = ran?.attempt ?? step.earlier;
    if (!attempt) return;
    const { ending, footprint, durationMs, flaky, disproves } = attempt;
    const name = nameOf(step, project);
    if (disproves) return this.#remote.write(name, []);
    if (ending.status !== 'passed' || flaky || footprint.usesService) return;

    const before = await this.#read(name);
    // Parsed, so that its keys are in the order of those that were read.
    const id = digestOf(footprintSchema.parse(footprint));
    if (before.some((pass) => digestOf(pass.footprint) === id)) return;
    const pass = { footprint, durationMs };
    await Promise.all(snapshotsOf(pass).map((snapshot) => this.#upload(snapshot)));
    await this.#remote.write(name, [pass, ...before].slice(0, PASSES_SHARED));
  }

  #read(name: string): Promise<Pass[]> {
    return this.#passes.getOrInsertComputed(name, () =>
      this.#remote.read(name, passesSchema).then((found) => found ?? []),
    );
  }

  #download(id: string): Promise<void> {
    return this.#once(`down ${id}`, async () => {
      if (this.#snapshots.load(id)) return;
      const snapshot = new Map(await this.#remote.read(`snapshot ${id}`, storedSnapshot));
      if (idOf(snapshot) === id) this.#snapshots.save(snapshot, id);
    });
  }

  #upload(id: string): Promise<void> {
    return this.#once(`up ${id}`, async () => {
      const snapshot = this.#snapshots.load(id);
      if (snapshot) await this.#remote.write(`snapshot ${id}`, [...snapshot]);
    });
  }

  #once(key: string, transfer: () => Promise<void>): Promise<void> {
    return this.#transfers.getOrInsertComputed(key, () => transfer());
  }
}

/** With the test's own bytes in it, branches that differ there do not push out each other's passes. */
function nameOf({ key, task }: Entry, project: Project): string {
  const bytes = task.file && project.view.digest(`file:${task.file}`);
  return JSON.stringify([CACHE_FORMAT, key, project.definitionOf(task), bytes]);
}

function snapshotsOf({ footprint }: Pass): string[] {
  return Object.values(footprint.scope);
}
