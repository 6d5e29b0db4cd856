import { expect, test } from 'vitest';
import { subtotal } from '../src/index.ts';

test('multiplies by the quantity', () => {
  expect(subtotal([{ name: 'Tea', cents: 450, quantity: 2 }])).toBe(900);
});
