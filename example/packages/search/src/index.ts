export function search(names: string[], query: string): string[] {
  return names.filter((name) => name.toLowerCase().includes(query.toLowerCase()));
}
