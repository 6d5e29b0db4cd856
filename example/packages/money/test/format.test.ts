import { expect, test } from 'vitest';
import { format } from '../src/index.ts';

test('prints dollars and cents', () => {
  expect(format(1250)).toBe('$12.50');
});
