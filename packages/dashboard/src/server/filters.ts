import { type Listing, parseFilters, parsePeriod } from '@vibe-replay/discovery';
import { type HistoryFilters, type Library, TOPICS } from '@vibe-replay/history';
import { UsageError } from '@vibe-replay/model';
import type { Host } from '@vibe-replay/platform';
import { Refusal } from './errors.ts';

export type Query = Record<string, string | undefined>;

export interface Wanted extends HistoryFilters {
  day?: { start: number; end: number };
}

/** Reads one parameter, so that a refusal can name it. An empty one counts as not given. */
function parameter<Value>(query: Query, name: string, parse: (text: string) => Value): Value | undefined {
  const text = query[name]?.trim();
  try {
    return text ? parse(text) : undefined;
  } catch (error) {
    throw error instanceof UsageError ? new Refusal(400, error.message, name) : error;
  }
}

export const oneOf = <Name extends string>(query: Query, name: string, names: readonly Name[]): Name | undefined =>
  parameter(query, name, (text) => {
    const found = names.find((each) => each === text.toLowerCase());
    if (!found) throw new UsageError(`"${text}" is not a known ${name}. Use one of: ${names.join(', ')}.`);
    return found;
  });

export const pageOf = (query: Query): number =>
  parameter(query, 'page', (text) => {
    if (!/^[1-9]\d*$/.test(text)) throw new UsageError(`"${text}" is not a page. Count from 1.`);
    return Number(text);
  }) ?? 1;

export const filtersOf = (query: Query, host: Host): Wanted => ({
  project: parameter(query, 'project', String),
  source: parameter(query, 'source', (source) => parseFilters({ source }, host).source),
  since: parameter(query, 'since', (since) => parseFilters({ since }, host).since),
  until: parameter(query, 'until', (until) => parseFilters({ until }, host).until),
  topic: oneOf(query, 'topic', TOPICS),
  file: parameter(query, 'file', String),
  day: parameter(query, 'day', (day) => parsePeriod(day, host.now())),
});

/** `since` and `until` go by a session's last step. A day of the heatmap has the sessions that went on later, too. */
export async function selected(library: Library, { day, ...filters }: Wanted): Promise<Listing[]> {
  if (!day) return library.select(filters);
  const later = await library.select({ ...filters, since: Math.max(day.start, filters.since ?? day.start) });
  return [...(await library.facts('ledger', later))].flatMap(([listing, { activity, requests }]) => {
    const updated = Date.parse(listing.updatedAt ?? '');
    const isOnDay = (time: number): boolean => (time || updated) >= day.start && (time || updated) < day.end;
    return activity.time.some(isOnDay) || requests.time.some(isOnDay) ? listing : [];
  });
}
