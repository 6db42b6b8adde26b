import { signal } from '@preact/signals';

const RUNNING_MS = 120_000;

const now = signal(Date.now());
setInterval(() => {
  now.value = Date.now();
}, 20_000);

/** Whether a session had a step so lately that it is probably running. */
export const isRunning = (updatedAt: string | null): boolean =>
  Math.abs(now.value - Date.parse(updatedAt ?? '')) < RUNNING_MS;

/** A local day as 2026-03-14, the form in which the server names one. */
export const dayOf = (date: Date): string =>
  new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);

/** Noon, which every day has, however the clocks change. A month stands for its first day. */
export const dateOf = (key: string): Date => new Date(`${key.padEnd(10, '-01')}T12:00`);

export const addDays = (date: Date, days: number): Date =>
  new Date(date.getFullYear(), date.getMonth(), date.getDate() + days, 12);

const formats = {
  time: new Intl.DateTimeFormat(undefined, { timeStyle: 'short' }),
  dayOfYear: new Intl.DateTimeFormat(undefined, { day: 'numeric', month: 'short' }),
  day: new Intl.DateTimeFormat(undefined, { dateStyle: 'medium' }),
  weekday: new Intl.DateTimeFormat(undefined, { weekday: 'short' }),
  monthOfYear: new Intl.DateTimeFormat(undefined, { month: 'short' }),
  month: new Intl.DateTimeFormat(undefined, { month: 'short', year: 'numeric' }),
};

export const dateText = (date: Date, style: keyof typeof formats): string => formats[style].format(date);

/** As short as is still clear: a time today, a day this year, else the whole date. */
export function whenText(time: string | null): string {
  const [date, today] = [new Date(time ?? Number.NaN), new Date(now.value)];
  if (Number.isNaN(date.getTime())) return 'undated';
  if (dayOf(date) === dayOf(today)) return dateText(date, 'time');
  return dateText(date, date.getFullYear() === today.getFullYear() ? 'dayOfYear' : 'day');
}
