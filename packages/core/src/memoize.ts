/** Computes once for each object, and keeps the answer for as long as that object lives. */
export function perObject<K extends object, V, Rest extends unknown[] = []>(
  compute: (key: K, ...rest: Rest) => V,
): (key: K, ...rest: Rest) => V {
  const known = new WeakMap<K, V>();
  return (key, ...rest) => cached(known, key, () => compute(key, ...rest));
}

/** The key's value, which is computed and stored if it has none. */
export function cached<K, V>(
  known: { has(key: K): boolean; get(key: K): V | undefined; set(key: K, value: V): unknown },
  key: K,
  compute: () => NoInfer<V>,
): V {
  if (!known.has(key)) known.set(key, compute());
  return known.get(key) as V;
}
