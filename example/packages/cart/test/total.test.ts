import { describe, expect, test } from 'vitest';
import { total } from '../src/index.ts';

describe('cart total', () => {
  test('adds tax, to the nearest cent', () => {
    expect(total([{ name: 'Mug', cents: 999, quantity: 1 }])).toBe(1079);
  });
});
