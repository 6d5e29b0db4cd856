import { hash } from 'node:crypto';

/** 96 bits of SHA-256: short enough for footprints with thousands of entries. */
export function digest(data: string | Uint8Array): string {
  return hash('sha256', data, 'base64url').slice(0, 16);
}

export function digestOf(value: unknown): string {
  return digest(JSON.stringify(value));
}
