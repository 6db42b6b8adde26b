import { type Listing, parseFilters, parsePeriod } from '@vibe-replay/discovery';
import { dayOf, type HistoryFilters, type Library, sessionsCounted, TOPICS } from '@vibe-replay/history';
import { UsageError } from '@vibe-replay/model';
import type { Host } from '@vibe-replay/platform';
import { TABLES, type Table } from '../../api.ts';
import { Refusal } from '../errors.ts';

export type Query = Record<string, string | undefined>;

export interface Wanted extends HistoryFilters {
  day?: string;
  counted?: [Table, key: string | null];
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

function parseRow(text: string): Wanted['counted'] {
  const table = TABLES.find((each) => text.startsWith(`${each}:`));
  if (!table) throw new UsageError(`"${text}" is not a row of Usage. Start it with one of: ${TABLES.join(':, ')}:.`);
  return [table, text.slice(table.length + 1) || null];
}

export const filtersOf = (query: Query, host: Host): Wanted => ({
  project: parameter(query, 'project', String),
  isExactProject: true,
  source: parameter(query, 'source', (source) => parseFilters({ source }, host).source),
  since: parameter(query, 'since', (since) => parseFilters({ since }, host).since),
  until: parameter(query, 'until', (until) => parseFilters({ until }, host).until),
  topic: oneOf(query, 'topic', TOPICS),
  file: parameter(query, 'file', String),
  day: parameter(query, 'day', (day) => dayOf(parsePeriod(day, host.now()).start)),
  counted: parameter(query, 'counted', parseRow),
});

/** `since` and `until` go by a session's last step. What a figure leads to is counted as that figure was. */
export async function selected(library: Library, { day, counted, ...filters }: Wanted): Promise<Listing[]> {
  const [by, key] = counted ?? ['day', day];
  return key === undefined ? library.select(filters) : sessionsCounted(library, by, key, filters);
}
