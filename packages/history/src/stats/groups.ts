import type { Listing } from '@vibe-replay/discovery';
import type { Ledger } from '../facts/ledger.ts';
import type { Projects } from '../projects/projects.ts';

export const GROUPINGS = [
  'day',
  'week',
  'month',
  'project',
  'model',
  'source',
  'branch',
  'tool',
  'host',
  'session',
] as const;
export type Grouping = (typeof GROUPINGS)[number];

export const isByTime = (by: Grouping): by is 'day' | 'week' | 'month' =>
  by === 'day' || by === 'week' || by === 'month';

/** Every zone's midnight falls on a quarter of an hour. */
const QUARTER_HOUR = 900_000;

const twoDigits = (value: number): string => String(value).padStart(2, '0');

/** A local day, the Monday of its week, or its month. */
function periodOf(time: number, by: Grouping): string {
  const date = new Date(time);
  if (by === 'week') date.setDate(date.getDate() - ((date.getDay() + 6) % 7));
  const month = `${date.getFullYear()}-${twoDigits(date.getMonth() + 1)}`;
  return by === 'month' ? month : `${month}-${twoDigits(date.getDate())}`;
}

export const dayOf = (time: number): string => periodOf(time, 'day');

/** The group of one row of a session's ledger, or null where what it is grouped by was not recorded. */
export type GroupOf = (time: number, table: Ledger['requests'] | Ledger['activity'], row: number) => string | null;

export function grouper(by: Grouping, listing: Listing, { names }: Ledger, projects?: Projects): GroupOf {
  if (by === 'model' || by === 'tool' || by === 'branch') return (_, table, row) => names[table[by][row] ?? -1] ?? null;
  if (!isByTime(by)) {
    const { id, source, host = 'local' } = listing;
    const key = by === 'project' ? (projects?.of(listing)?.name ?? null) : { source, host, session: id }[by];
    return () => key;
  }
  let quarter = Number.NaN;
  let key: string | null = null;
  return (time) => {
    if (Math.floor(time / QUARTER_HOUR) !== quarter)
      [quarter, key] = [Math.floor(time / QUARTER_HOUR), Number.isNaN(time) ? null : periodOf(time, by)];
    return key;
  };
}
