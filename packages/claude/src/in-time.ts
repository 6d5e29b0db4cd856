/** The result, or nothing if it takes longer. */
export function inTime<T>(work: Promise<T>, timeMs: number): Promise<T | undefined> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(resolve, timeMs, undefined);
    void work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
