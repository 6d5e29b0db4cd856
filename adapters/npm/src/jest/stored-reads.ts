import { randomUUID } from 'node:crypto';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { attempt, digestOf, type Fact } from '@affected/core';
import { unrecorded } from '@affected/process/recorder/index';

/** What a transformer read to make one of the results in Jest's cache. */
export interface StoredReads {
  /** Jest holds the result under this key. */
  key: string;
  /** Read for this file. */
  own: Fact[];
  /** Read once, and perhaps kept for all files. */
  shared: Fact[];
}

/** A note beside Jest's cache, whose own keys know nothing of what a plugin reads. */
export class CacheNote {
  /** For a result that is yet to be made. No earlier one has it. */
  readonly freshKey = randomUUID();
  readonly #path: string;

  constructor(cacheDirectory: string, subject: unknown) {
    this.#path = join(cacheDirectory, 'affected-reads', digestOf(subject));
  }

  read(): StoredReads | undefined {
    const text = attempt(() => unrecorded(() => readFileSync(this.#path, 'utf8')));
    return attempt(() => JSON.parse(text ?? '') as StoredReads);
  }

  write(own: Fact[], shared: Fact[]): void {
    const reads: StoredReads = { key: this.freshKey, own, shared };
    attempt(() =>
      unrecorded(() => {
        mkdirSync(dirname(this.#path), { recursive: true });
        writeFileSync(this.#path, JSON.stringify(reads));
      }),
    );
  }
}
