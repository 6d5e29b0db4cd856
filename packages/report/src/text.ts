import { stripVTControlCharacters } from 'node:util';

export function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? '' : 's'}`;
}

export function clip(text: string, length: number): string {
  return text.length <= length
    ? text
    : `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}

export function indent(text: string): string {
  return text.replace(/^(?=.)/gm, '  ');
}

/** The first few items, and how many more there are. */
export function listSome(items: readonly string[], shown: number, total = items.length): string {
  const more = total - shown;
  return items.slice(0, shown).join(', ') + (more > 0 ? ` and ${more} more` : '');
}

/** A path as one argument of a command that someone will paste into a shell. */
export function shellWord(path: string): string {
  const plain = path.startsWith('-') || !/[./]/.test(path) ? `./${path}` : path;
  return /^[\w@%+=:,./-]+$/.test(plain) ? plain : `'${plain.replaceAll("'", `'\\''`)}'`;
}

export function inSeconds(durationMs: number): string {
  return `${(durationMs / 1000).toFixed(durationMs < 10_000 ? 2 : 0)} s`;
}

/** Without escape sequences, control characters, and whatever else is no text. */
export function plainText(text: string): string {
  return stripVTControlCharacters(text)
    .replaceAll('\r\n', '\n')
    .replace(/(?![\n\t])[\p{Cc}\p{Cs}\uFFFE\uFFFF]/gu, '\uFFFD');
}

/**
 * The user's text, so that a terminal or a CI log shows it and does not obey it. A zero-width space
 * breaks what GitHub Actions, Azure Pipelines or TeamCity would take for a command.
 */
export function printable(text: string): string {
  return plainText(text).replace(/(?<=^\s*:)(?=:)|(?<=##)(?=\w*\[)/gm, '\u200B');
}

export function printableLine(text: string): string {
  return printable(text.replaceAll('\n', ' '));
}

export function paragraphs(blocks: readonly string[]): string {
  return `${blocks.filter((block) => block !== '').join('\n\n')}\n`;
}
