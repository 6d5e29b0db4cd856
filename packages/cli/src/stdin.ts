// Part of the thin client: it loads no library.
import { readSync } from 'node:fs';

const LIMIT_MB = 64;

/** All of the standard input. Past the limit it stops reading, and throws. */
export function readStdin(): string {
  const chunks: Buffer[] = [];
  for (let total = 0; total <= LIMIT_MB * 1e6;) {
    const chunk = Buffer.allocUnsafe(64 * 1024);
    const size = readSync(0, chunk);
    if (size === 0) return Buffer.concat(chunks).toString();
    chunks.push(chunk.subarray(0, size));
    total += size;
  }
  throw new Error(`the payload on stdin is larger than ${LIMIT_MB} MB`);
}
