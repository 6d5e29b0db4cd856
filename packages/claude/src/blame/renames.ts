import { extname } from 'node:path';
import { groupBy, nameOf } from '@affected/core';

export type Texts = ReadonlyMap<string, string | undefined>;

/** As in git, half of the lines make it the same file. */
const SAME_FILE = 0.5;
/** With more pairs of a gone and a new file, only those that kept their name are compared. */
const PAIRS_COMPARED = 10_000;

/** The former name of each new file that has most of the lines of one that is gone. */
export function formerNames(
  earlier: Texts,
  read: (file: string) => string | undefined,
): Map<string, string> {
  const [gone, added] = [new Map<string, Set<string>>(), new Map<string, Set<string>>()];
  for (const [file, text] of earlier) {
    const now = read(file);
    if (text !== undefined && now === undefined) gone.set(file, linesOf(text));
    if (text === undefined && now !== undefined) added.set(file, linesOf(now));
  }
  const kindOf = gone.size * added.size > PAIRS_COMPARED ? nameOf : extname;
  const goneByKind = new Map(
    groupBy([...gone], ([file]) => kindOf(file)).map((group) => [kindOf(group[0][0]), group]),
  );
  const pairs = [...added].flatMap(([file, now]) =>
    (goneByKind.get(kindOf(file)) ?? []).flatMap(([former, before]) => {
      const kept = [...now].filter((line) => before.has(line));
      const share = kept.length / Math.max(now.size, before.size);
      return share >= SAME_FILE ? [{ file, former, share }] : [];
    }),
  );
  const names = new Map<string, string>();
  for (const { file, former } of pairs.sort((a, b) => b.share - a.share))
    if (!names.has(file) && gone.delete(former)) names.set(file, former);
  return names;
}

function linesOf(text: string): Set<string> {
  return new Set(text.match(/\S.*\S|\S/g));
}
