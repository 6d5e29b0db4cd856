// Part of the thin client: it loads no library.
import { statSync } from 'node:fs';
import { attempt, UserError } from '@affected/core/errors';

const LIMIT_MB = 5;

/** Throws if a config, manifest or settings file is larger than any that people write. */
export function refuseHuge(file: string, size = attempt(() => statSync(file).size) ?? 0): void {
  if (size > LIMIT_MB * 1e6) throw new UserError(`${file} is larger than ${LIMIT_MB} MB`);
}
