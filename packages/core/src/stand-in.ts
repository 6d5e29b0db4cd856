import type { Suite } from './adapter.ts';
import type { Ending, Module, Task } from './model.ts';

/** A whole-module stand-in for tests that cannot be listed. A change in any of `covers` selects it too. */
export function standIn(module: string, ending: Ending, covers: readonly Module[] = []): Task {
  return { kind: 'test', module, definition: '', uses: covers.map(({ dir }) => dir), ending };
}

/** A suite that holds nothing but a stand-in. */
export function standInSuite(
  module: string,
  ending: Ending,
  covers: readonly Module[] = [],
): Suite {
  return {
    id: `stand-in ${module}`,
    modules: [module, ...covers.map(({ name }) => name)],
    known: false,
    list: () => Promise.resolve({ tasks: [standIn(module, ending, covers)], parallelism: 1 }),
    run: () => Promise.resolve(),
  };
}
