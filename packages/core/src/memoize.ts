/** Computes once for each object, and keeps the answer for as long as that object lives. */
export function perObject<K extends object, V, Rest extends unknown[] = []>(
  compute: (key: K, ...rest: Rest) => V,
): (key: K, ...rest: Rest) => V {
  const known = new WeakMap<K, V>();
  return (key, ...rest) => known.getOrInsertComputed(key, () => compute(key, ...rest));
}
