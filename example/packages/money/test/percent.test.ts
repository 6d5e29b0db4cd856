import { expect, test } from 'vitest';
import { percentOf } from '../src/index.ts';

test('takes a share of an amount', () => {
  expect(percentOf(2000, 25)).toBe(500);
});
