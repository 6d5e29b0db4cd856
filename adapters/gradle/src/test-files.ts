import * as z from 'zod';
import type { Sources } from './sources.ts';

const strings = z.array(z.string());

/** One test task's sources, sorted into tests and what they share. */
export const testSourcesSchema = z.object({
  tests: z.array(
    z.object({
      file: z.string(),
      /** Its top-level classes, with their package. */
      classes: strings,
      hasTestMethods: z.boolean(),
      /** The test files that it needs, beside the common ones. */
      needs: strings,
      /** The other sources in the project's reach that it mentions by name. */
      mentions: strings,
      /** Any test of the target may use it. */
      isCommon: z.boolean(),
    }),
  ),
  /** Helpers, and tests that can be used unseen. */
  common: strings,
});
export type TestSources = z.infer<typeof testSourcesSchema>;
export type TestFile = TestSources['tests'][number];

/** `registered` are the names that resources hold. */
export function sortTestSources(
  files: readonly string[],
  registered: readonly string[],
  isInReach: (file: string) => boolean,
  sources: Sources,
): TestSources {
  const outlines = new Map(files.map((file) => [file, sources.outline(file)]));
  const homes = new Map<string, string[]>();
  for (const [file, { types }] of outlines)
    for (const type of types) homes.getOrInsert(type, []).push(file);
  const declaring = (words: Iterable<string>): string[] =>
    [...words].flatMap((word) => homes.get(word) ?? []);
  const references = new Map(
    [...outlines].map(([file, { words, scansClasses }]) => [
      file,
      scansClasses ? files : declaring(words),
    ]),
  );
  const reachedFrom = (starts: readonly string[]): Set<string> => {
    const reached = new Set(starts);
    for (const file of reached) for (const next of references.get(file) ?? []) reached.add(next);
    return reached;
  };

  const common = reachedFrom([
    ...[...outlines]
      .filter(([, { holdsTests, isAmbient }]) => holdsTests === 'no' || isAmbient)
      .map(([file]) => file),
    ...declaring(registered),
  ]);
  const namesakes = new Map<string, string[]>();
  const namedBy = (word: string): string[] =>
    namesakes.getOrInsertComputed(word, () =>
      sources.named(word).filter((other) => !outlines.has(other) && isInReach(other)),
    );
  const tests = [...outlines]
    .filter(([, { holdsTests }]) => holdsTests !== 'no')
    .map(([file, { packageName, types, words, holdsTests }]): TestFile => {
      const needs = [...reachedFrom([file])].filter((other) => !common.has(other)).sort();
      return {
        file,
        classes: types.map((type) => (packageName ? `${packageName}.${type}` : type)),
        hasTestMethods: holdsTests === 'surely',
        needs,
        mentions: [...words].flatMap(namedBy),
        isCommon: common.has(file),
      };
    });
  return { tests, common: [...common].sort() };
}
