import { expect, test } from 'vitest';
import { search } from '../src/index.ts';

test('ignores case', () => {
  expect(search(['Mug', 'Tea'], 'TE')).toEqual(['Tea']);
});
