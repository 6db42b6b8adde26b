import { expect, test } from 'vitest';
import { formatAge } from './times.ts';

const now = new Date(2026, 2, 14, 15).getTime();

test('ages are rounded down to one unit', () => {
  const ago = (hours) => formatAge(new Date(now - hours * 3_600_000).toISOString(), now);
  expect([ago(0), ago(0.5), ago(5.9), ago(72), ago(24 * 100)]).toEqual([
    'just now',
    '30 min ago',
    '5 h ago',
    '3 days ago',
    '3 months ago',
  ]);
});
