import { expect, test } from 'vitest';
import { alignColumn } from './table.ts';

test('a path that is too long keeps only whole names', () => {
  expect(alignColumn(['/home/someone/work/shop-api'], 17)).toEqual(['…/work/shop-api  ']);
});
