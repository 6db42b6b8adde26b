import { formatDuration } from '@vibe-replay/model';

const MINUTE = 60_000;
const DAY = 24 * 60 * MINUTE;

export function formatAge(time: string | null, now: number): string {
  const age = now - Date.parse(time ?? '');
  if (Number.isNaN(age)) return 'undated';
  if (age < MINUTE) return 'just now';
  if (age >= 730 * DAY) return `${Math.floor(age / (365 * DAY))} years ago`;
  if (age >= 61 * DAY) return `${Math.floor(age / (30.4 * DAY))} months ago`;
  return `${formatDuration(age < 60 * MINUTE ? age : age - (age % (60 * MINUTE)))} ago`;
}
