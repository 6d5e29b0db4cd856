import {
  digestOf,
  filesByFolder,
  perObject,
  type Listing,
  type Module,
  type RunContext,
  type Suite,
  type Task,
  type WorkspaceView,
} from '@affected/core';
import type { Owners } from '../project/owners.ts';
import { setupFor, setupsAround, type Check, type Linter, type Setup } from './linter.ts';
import { runChecks } from './run.ts';

type Used = Omit<Check, 'setup'>;

/** One object for each set-up, so that checks compare by identity. */
const checkOf = perObject((setup: Setup, used: Used): Check => ({ ...used, setup }));
const flagsOf = perObject(({ dir, flags, positionals }: Setup) =>
  digestOf([dir, [...flags], positionals]),
);

/** A task for each file. The linters of one language share it, since a file has one task of a kind. */
export class LintSuites {
  readonly #linters: readonly Linter[];
  readonly #ecosystem: string;
  /** With all that it was made from. */
  #listed: { from: unknown[]; listing: Listing } | undefined;

  constructor(linters: readonly [Linter, ...Linter[]]) {
    this.#linters = linters;
    this.#ecosystem = linters[0].ecosystem;
  }

  /** Nothing if the project uses none of the linters. */
  of(view: WorkspaceView, owners: Owners): Suite | undefined {
    const used = this.#linters
      .map((linter) => ({ linter, layout: linter.layoutOf(view) }))
      .filter(({ layout }) => layout.setups.length > 0);
    if (used.length === 0) return undefined;
    const all = used.flatMap((one) => one.layout.setups.map((setup) => checkOf(setup, one)));
    // With a set-up in each package, there is no telling which an edit will need.
    const slow = used.filter(
      ({ linter, layout }) => linter.warm !== undefined && layout.setups.length === 1,
    );

    return {
      id: `lint ${this.#ecosystem}`,
      runner: used.map(({ linter }) => linter.name).join(' and '),
      modules: [
        ...new Set(all.map(({ setup }) => owners.ofFolder(setup.dir, this.#ecosystem).name)),
      ],
      known: true,
      list: () => Promise.resolve(this.#list(used, all, view, owners)),
      ...(slow.length > 0 && { warm: (context: RunContext) => warm(slow, view, context) }),
      findingsBefore: async ({ file = '' }, texts, context) => {
        if (texts.has(file) && texts.get(file) === undefined) return [];
        const found = checksOf(file, used).map(({ linter, setup }) =>
          linter.lintBefore(file, texts, setup, { view, context }),
        );
        return (await Promise.all(found)).flat();
      },
      run: (tasks, context, run) => {
        const checks = new Map(tasks.map((task) => [task, checksOf(task.file ?? '', used)]));
        return runChecks(checks, owners, { view, context, signal: run.signal }, run);
      },
    };
  }

  /** The pass over the whole tree is made again only for another layout, tool or set of modules. */
  #list(used: Used[], all: Check[], view: WorkspaceView, owners: Owners): Listing {
    const settings = new Map(
      all.map(({ linter, setup }) => {
        const context = view.contextOf(owners.ofFolder(setup.dir, this.#ecosystem));
        const tool = JSON.stringify(linter.identityOf(setup, { view, context }));
        return [setup, `${linter.name} ${tool} ${flagsOf(setup)}`];
      }),
    );
    const from = [owners, ...used.map(({ layout }) => layout), ...settings.values()];
    if (!this.#listed || !isSame(this.#listed.from, from)) {
      const tasks: Task[] = [];
      for (const [folder, files] of filesByFolder(view.files)) {
        const around = used.map(({ layout }) => setupsAround(folder, layout));
        if (around.every((setups) => setups.length === 0)) continue;
        const owner = owners.ofFolder(folder, this.#ecosystem);
        const shared = new Map<string, Task>();
        for (const file of files) {
          const checks = checksOf(file, used, around);
          if (checks.length === 0) continue;
          const setting = checks.map(({ setup }) => settings.get(setup)).join();
          const task = shared.getOrInsertComputed(setting, () =>
            taskIn(folder, owner, checks, setting),
          );
          tasks.push({ ...task, file });
        }
      }
      this.#listed = { from, listing: { tasks, parallelism: 1 } };
    }
    return this.#listed.listing;
  }
}

/** What a folder's files with the same checks have in common. */
function taskIn(folder: string, owner: Module, checks: Check[], setting: string): Task {
  const uses = [...new Set(checks.flatMap(({ layout, setup }) => layout.configsOf(folder, setup)))];
  const followsImports = checks.some(({ layout }) => layout.followsImports);
  return {
    kind: 'lint',
    module: owner.name,
    file: '',
    definition: [setting, ...uses].join(),
    uses,
    isLocal: true,
    followsImports,
    needs: followsImports ? owner.generators : undefined,
  };
}

/** For each linter, the deepest set-up that covers the file. `around` has each one's candidates. */
function checksOf(file: string, used: readonly Used[], around: Setup[][] = []): Check[] {
  const checks: Check[] = [];
  for (const [index, one] of used.entries()) {
    const setup = setupFor(file, one.layout, around[index]);
    if (setup) checks.push(checkOf(setup, one));
  }
  return checks;
}

function warm(used: readonly Used[], view: WorkspaceView, context: RunContext): void {
  for (const one of used) {
    const isCovered = (file: string): boolean =>
      /\.[jt]sx?$/.test(file) && checksOf(file, [one]).length > 0;
    const files = [...view.files];
    const file =
      files.find((path) => /(^|\/)src\//.test(path) && isCovered(path)) ?? files.find(isCovered);
    const [setup] = one.layout.setups;
    if (file && setup) one.linter.warm?.(file, setup, { view, context }).catch(() => {});
  }
}

function isSame<T>(a: readonly T[], b: readonly T[]): boolean {
  return a.length === b.length && a.every((item, index) => item === b[index]);
}
