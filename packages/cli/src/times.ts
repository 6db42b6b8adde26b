import { formatDuration } from '@vibe-replay/model';
import { UsageError } from './terminal.ts';

const MINUTE = 60_000;
const DAY = 24 * 60 * MINUTE;
const UNITS: Record<string, number> = { m: MINUTE, h: 60 * MINUTE, d: DAY, w: 7 * DAY };

/** `--since` takes the start of a period and `--until` its end, so a day is included by both. */
interface Period {
  start: number;
  end: number;
}

const localDay = (year: number, month: number, day: number): Period => ({
  start: new Date(year, month, day).getTime(),
  end: new Date(year, month, day + 1).getTime(),
});

export function parsePeriod(phrase: string, now: number): Period {
  const text = phrase.trim().toLowerCase();
  const today = new Date(now);
  const daysAgo = ['today', 'yesterday'].indexOf(text);
  if (daysAgo >= 0) return localDay(today.getFullYear(), today.getMonth(), today.getDate() - daysAgo);

  const [, amount, unit = ''] = /^(\d+) ?(m|min(?:ute)?s?|h|hours?|d|days?|w|weeks?)(?: ago)?$/.exec(text) ?? [];
  let instant = now - Number(amount) * (UNITS[unit.charAt(0)] ?? Number.NaN);

  const [, year, month, day, time] = /^(\d{4})-(\d\d)-(\d\d)([t ]\d\d:\d\d.*)?$/.exec(text) ?? [];
  const period = localDay(Number(year), Number(month) - 1, Number(day));
  // The Date constructor would take 31 February for a day in March.
  if (new Date(period.start).getMonth() === Number(month) - 1) {
    if (!time) return period;
    instant = Date.parse(text.toUpperCase());
  }
  if (Number.isNaN(instant)) {
    throw new UsageError(`"${phrase}" is not a time. Use a date such as 2026-03-14, or 7d, 12h, today or yesterday.`);
  }
  return { start: instant, end: instant + 1 };
}

export function formatAge(time: string | null, now: number): string {
  const age = now - Date.parse(time ?? '');
  if (Number.isNaN(age)) return 'undated';
  if (age < MINUTE) return 'just now';
  if (age >= 730 * DAY) return `${Math.floor(age / (365 * DAY))} years ago`;
  if (age >= 61 * DAY) return `${Math.floor(age / (30.4 * DAY))} months ago`;
  return `${formatDuration(age < 60 * MINUTE ? age : age - (age % (60 * MINUTE)))} ago`;
}
