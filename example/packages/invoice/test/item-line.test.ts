import { expect, test } from 'vitest';
import { itemLine } from '../src/index.ts';

test('prints an item', () => {
  expect(itemLine({ name: 'Tea', cents: 450, quantity: 2 })).toBe('2 x Tea at $4.50');
});
