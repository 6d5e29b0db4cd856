import { digest } from './repository.ts';

/** Draws whole numbers below a limit, in an order fixed by the seed. */
export function seededRandom(seed: number | string): (limit: number) => number {
  let draws = 0;
  return (limit) => parseInt(digest(`${seed}:${draws++}`), 16) % limit;
}
