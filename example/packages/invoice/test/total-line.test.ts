import { describe, expect, test } from 'vitest';
import { totalLine } from '../src/index.ts';

describe('invoice', () => {
  test('prints the total', () => {
    expect(totalLine([{ name: 'Mug', cents: 999, quantity: 2 }])).toBe('Total: $21.58');
  });
});
