import { expect, test } from 'vitest';
import { parsePeriod } from './periods.ts';

/** A Saturday. */
const now = new Date(2026, 2, 14, 15).getTime();

test('a day is a whole local day, and a span counts back from now', () => {
  const day = { start: new Date(2026, 2, 13).getTime(), end: new Date(2026, 2, 14).getTime() };
  expect(parsePeriod('2026-03-13', now)).toEqual(day);
  expect(parsePeriod('Yesterday', now)).toEqual(day);
  expect(parsePeriod('12h', now).start).toBe(now - 12 * 3_600_000);
  expect(parsePeriod('2026-03-13T10:00:00Z', now).start).toBe(Date.UTC(2026, 2, 13, 10));
});

test.each(['soon', '2026-02-31', '03/04/2026', '7', 'week', 'last fortnight', '2026-13'])(
  'refuses to guess what "%s" means',
  (phrase) => {
    expect(() => parsePeriod(phrase, now)).toThrow('is not a time');
  },
);

test.each([
  ['this week', [2026, 2, 9], [2026, 2, 16]],
  ['Last  week', [2026, 2, 2], [2026, 2, 9]],
  ['last month', [2026, 1, 1], [2026, 2, 1]],
  ['2025-12', [2025, 11, 1], [2026, 0, 1]],
  ['last year', [2025, 0, 1], [2026, 0, 1]],
  ['monday', [2026, 2, 9], [2026, 2, 10]],
  ['last saturday', [2026, 2, 7], [2026, 2, 8]],
])('"%s" is a period of the local calendar', (phrase, start, end) => {
  expect(parsePeriod(phrase, now)).toEqual({ start: +new Date(...start), end: +new Date(...end) });
});

test('months count back by the calendar, and "past" runs until now', () => {
  expect(parsePeriod('past 2 months', now)).toEqual({ start: +new Date(2026, 0, 14, 15), end: now + 1 });
  expect(parsePeriod('1 month ago', +new Date(2026, 2, 31)).start).toBe(+new Date(2026, 1, 28));
});
