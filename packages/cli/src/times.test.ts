import { expect, test } from 'vitest';
import { formatAge, parsePeriod } from './times.ts';

const now = new Date(2026, 2, 14, 15).getTime();

test('a day is a whole local day, and a span counts back from now', () => {
  const day = { start: new Date(2026, 2, 13).getTime(), end: new Date(2026, 2, 14).getTime() };
  expect(parsePeriod('2026-03-13', now)).toEqual(day);
  expect(parsePeriod('Yesterday', now)).toEqual(day);
  expect(parsePeriod('12h', now).start).toBe(now - 12 * 3_600_000);
  expect(parsePeriod('2026-03-13T10:00:00Z', now).start).toBe(Date.UTC(2026, 2, 13, 10));
});

test.each(['soon', '2026-02-31', '03/04/2026', '7'])('refuses to guess what "%s" means', (phrase) => {
  expect(() => parsePeriod(phrase, now)).toThrow('is not a time');
});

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
