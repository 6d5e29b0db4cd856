import { createHash } from 'node:crypto';
import { closeSync, openSync, readFileSync, readSync } from 'node:fs';
import { digest } from '@affected/core';

const CHUNK_BYTES = 1 << 20;
/** Of a larger file only the start is read, which is where its imports are. */
const TEXT_LIMIT_BYTES = 16e6;

export function textOfFile(absolute: string, size: number): string {
  const [bytes] =
    size <= TEXT_LIMIT_BYTES ? [readFileSync(absolute)] : chunksOf(absolute, TEXT_LIMIT_BYTES);
  return new TextDecoder().decode(bytes);
}

export function digestOfFile(absolute: string, size: number): string {
  if (size <= CHUNK_BYTES) return digest(readFileSync(absolute));
  const hash = createHash('sha256');
  for (const chunk of chunksOf(absolute, CHUNK_BYTES)) hash.update(chunk);
  return digest(hash.digest());
}

/** Each chunk is overwritten by the next. */
function* chunksOf(absolute: string, bytes: number): Generator<Buffer> {
  const chunk = Buffer.allocUnsafe(bytes);
  const descriptor = openSync(absolute, 'r');
  try {
    for (let size; (size = readSync(descriptor, chunk)) > 0;) yield chunk.subarray(0, size);
  } finally {
    closeSync(descriptor);
  }
}
