import { UsageError } from '@vibe-replay/model';

const MINUTE = 60_000;
const DAY = 24 * 60 * MINUTE;
const UNITS: Record<string, number> = { m: MINUTE, h: 60 * MINUTE, d: DAY, w: 7 * DAY };
const WEEKDAYS = ['monday', 'tuesday', 'wednesday', 'thursday', 'friday', 'saturday', 'sunday'];

/** `--since` takes the start of a period and `--until` its end, so a day is included by both. */
export interface Period {
  start: number;
  end: number;
}

const local = (year: number, month: number, day = 1): number => new Date(year, month, day).getTime();

const days = (year: number, month: number, day: number, count = 1): Period => ({
  start: local(year, month, day),
  end: local(year, month, day + count),
});

const months = (year: number, month: number, count = 1): Period => ({
  start: local(year, month),
  end: local(year, month + count),
});

/** `today`, `friday`, `last week`. A week starts on Monday. */
function named(text: string, now: Date): Period | null {
  const year = now.getFullYear();
  const month = now.getMonth();
  const day = now.getDate();
  const weekday = (now.getDay() + 6) % 7;
  const daysAgo = ['today', 'yesterday'].indexOf(text);
  if (daysAgo >= 0) return days(year, month, day - daysAgo);
  const [, which, unit = ''] = /^(?:(this|last) )?([a-z]+)$/.exec(text) ?? [];
  const back = which === 'last' ? 1 : 0;
  if (WEEKDAYS.includes(unit)) {
    const daysSince = (weekday - WEEKDAYS.indexOf(unit) + 7) % 7;
    // On a Friday, "friday" is today and "last friday" a week ago.
    return days(year, month, day - (daysSince || 7 * back));
  }
  if (which && unit === 'week') return days(year, month, day - weekday - 7 * back, 7);
  if (which && unit === 'month') return months(year, month - back);
  return which && unit === 'year' ? months(year - back, 0, 12) : null;
}

/** `7d` and `2 weeks ago` are an instant. `last 3 days` runs from that instant until now. */
function countedBack(text: string, now: Date): Period | null {
  const [, lasting, digits, unit] =
    /^(?:(last|past) )?(\d{1,6})? ?(mo|months?|y|years?|m|min(?:ute)?s?|h|hours?|d|days?|w|weeks?)(?: ago)?$/.exec(
      text,
    ) ?? [];
  if (!unit || !(digits || lasting)) return null;
  const amount = Number(digits ?? 1);
  let start = now.getTime() - amount * (UNITS[unit.charAt(0)] ?? 0);
  if (/^(?:mo|y)/.test(unit)) {
    const month = now.getMonth() - amount * (unit.startsWith('y') ? 12 : 1);
    const lastDay = new Date(now.getFullYear(), month + 1, 0).getDate();
    start = new Date(now).setMonth(month, Math.min(now.getDate(), lastDay));
  }
  return { start, end: (lasting ? now.getTime() : start) + 1 };
}

function dated(text: string): Period | null {
  const [, year, month, day, time] = /^(\d{4})-(\d\d)(?:-(\d\d)([t ]\d\d:\d\d.*)?)?$/.exec(text) ?? [];
  const period = day ? days(Number(year), Number(month) - 1, Number(day)) : months(Number(year), Number(month) - 1);
  // The Date constructor would take 31 February for a day in March.
  if (new Date(period.start).getMonth() !== Number(month) - 1) return null;
  const instant = Date.parse(text.toUpperCase());
  return time ? { start: instant, end: instant + 1 } : period;
}

/** A date or a phrase, in the local zone. */
export function parsePeriod(phrase: string, now: number): Period {
  const text = phrase.trim().toLowerCase().replace(/\s+/g, ' ');
  const period = named(text, new Date(now)) ?? countedBack(text, new Date(now)) ?? dated(text);
  if (period && !Number.isNaN(period.start)) return period;
  throw new UsageError(
    `"${phrase}" is not a time. Use a date such as 2026-03-14, or 7d, 12h, yesterday, last week or this month.`,
  );
}
