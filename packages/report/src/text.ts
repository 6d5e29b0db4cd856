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
export function listSome(items: readonly string[], shown: number): string {
  const more = items.length - shown;
  return items.slice(0, shown).join(', ') + (more > 0 ? ` and ${more} more` : '');
}

/** A path as one argument of a command that someone will paste into a shell. */
export function shellWord(path: string): string {
  const plain = path.startsWith('-') || !/[./]/.test(path) ? `./${path}` : path;
  return /^[\w@%+=:,./-]+$/.test(plain) ? plain : `'${plain.replaceAll("'", `'\\''`)}'`;
}
