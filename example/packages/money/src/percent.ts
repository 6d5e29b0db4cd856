export function percentOf(cents: number, percent: number): number {
  return Math.round((cents * percent) / 100);
}
