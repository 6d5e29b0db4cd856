import { attempt, perFile } from '@affected/core';
import { parseJson } from '@affected/workspace';
import { parse as parseToml } from 'smol-toml';

/** What a JSON or TOML file holds. If it is broken, the tool that owns it will say so. */
export const dataIn = perFile((text, file): unknown =>
  attempt(() => (file.endsWith('.toml') ? parseToml(text) : parseJson(file, text))),
);

/** A config is read once, however many tools ask. */
export const textIn = perFile((text) => text);

export function at(data: unknown, ...keys: string[]): unknown {
  return keys.reduce((value, key) => (Object(value) as Record<string, unknown>)[key], data);
}

/** The strings of a setting that may be one, or a list. */
export function stringsOf(setting: unknown): string[] {
  return [setting].flat().filter((value) => typeof value === 'string');
}
