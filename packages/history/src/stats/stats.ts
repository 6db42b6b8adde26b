import { failuresOf } from '@vibe-replay/catalogue';
import { type Listing, readConfig, sessionKey } from '@vibe-replay/discovery';
import { costShare, pricer } from '@vibe-replay/model';
import { statOf } from '@vibe-replay/platform';
import { firstOfLine, originalsFirst, repeatsAnother } from '../facts/copied.ts';
import type { Ledger } from '../facts/ledger.ts';
import type { HistoryFilters, Library } from '../library.ts';
import { type Grouping, grouper, isByTime } from './groups.ts';
import { COUNTED, type Figures, type Request, Tally } from './tally.ts';

/** A group that is one session says which. Its key is the session's id. */
type Named = Pick<Listing, 'title' | 'source' | 'project' | 'updatedAt'>;

export interface UsageReport {
  by: Grouping;
  totals: Figures;
  /** Periods in order; anything else by cost. A null key gathers what has no recorded value. */
  groups: (Figures & { key: string | null } & Partial<Named>)[];
}

const orNull = (value = Number.NaN): number | null => (Number.isNaN(value) ? null : value);

/** A ledger's requests, priced. */
export function requestsOf(
  { requests, names, forkOf, reportedCostUsd }: Ledger,
  price: ReturnType<typeof pricer>,
): Request[] {
  let day = Number.NaN;
  let date: string | null = null;
  const all = Array.from(requests.id, (_, row) => {
    // Prices change only from one day to the next.
    const today = Math.floor((requests.time[row] ?? 0) / 86_400_000);
    if (today !== day) [day, date] = [today, Number.isNaN(today) ? null : new Date(today * 86_400_000).toISOString()];
    const request = {
      model: names[requests.model[row] ?? -1] ?? null,
      time: date,
      input: requests.input[row] ?? 0,
      output: requests.output[row] ?? 0,
      cacheRead: requests.cacheRead[row] ?? 0,
      cacheWrite: requests.cacheWrite[row] ?? 0,
      cacheWrite1h: requests.cacheWrite1h[row] ?? 0,
      webSearches: requests.webSearches[row] ?? 0,
      fast: !!requests.fast[row],
      costUsd: orNull(requests.costUsd[row]),
      uncachedCostUsd: orNull(requests.uncachedCostUsd[row]),
      isClientCost: false,
    };
    return Object.assign(request, price(request));
  });
  // As for one session, the assistant's own total stands in for missing prices. It is spread by tokens.
  if (forkOf || reportedCostUsd === null || all.every(({ costUsd }) => costUsd !== null)) return all;
  const shareOf = costShare(reportedCostUsd, all);
  return all.map((request) => ({
    ...request,
    costUsd: shareOf(request),
    isClientCost: true,
  }));
}

/** How many files and sessions could not be read, of those that could have passed the filters. */
async function unreadIn(library: Library, filters: HistoryFilters): Promise<number> {
  const { source, project, isExactProject, since, where } = filters;
  const { catalogue, failed } = library;
  const mayBeRecent = ({ path }: { path: string }): boolean => {
    const stat = statOf(path);
    return since === undefined || !stat?.isFile() || stat.mtimeMs >= since;
  };
  const passing = failed.size ? await library.select({ source, project, isExactProject, since, where }) : [];
  const sessions = passing.filter((listing) => failed.has(sessionKey(listing)));
  return failuresOf(catalogue).filter(mayBeRecent).length + sessions.length;
}

async function count(
  library: Library,
  by: Grouping,
  filters: HistoryFilters,
): Promise<{ totals: Tally; groups: Map<string | null, Tally> }> {
  const projects = by === 'project' ? await library.projectsFor(filters) : undefined;
  const { since = Number.NEGATIVE_INFINITY, until = Number.POSITIVE_INFINITY } = filters;
  const price = pricer((await readConfig(library.host)).prices);
  const ledgers = await library.facts('ledger', await library.select({ ...filters, until: undefined }));
  const ids = new Set([...ledgers.keys()].map(({ id }) => id));
  const originals = new Map([...ledgers.keys()].map(({ id, copyOf }) => [id, copyOf]));
  const seenRequests = new Set<number>();
  const seenSteps = new Set<number>();
  const totals = new Tally();
  const groups = new Map<string | null, Tally>();

  for (const [listing, ledger] of originalsFirst(ledgers)) {
    const groupOf = grouper(by, listing, ledger, projects);
    const isRepeat = repeatsAnother(listing, ids);
    const updated = Date.parse(listing.updatedAt ?? '');
    const reached = new Set<Tally>();
    const tallyAt = (table: Ledger['requests'] | Ledger['activity'], row: number): Tally | null => {
      const time = table.time[row] || updated;
      if (
        Number.isNaN(time) ? filters.since !== undefined || filters.until !== undefined : time < since || time >= until
      )
        return null;
      const key = groupOf(time, table, row);
      const tally = groups.get(key) ?? new Tally();
      if (!reached.has(tally)) {
        groups.set(key, tally);
        reached.add(tally);
      }
      return tally;
    };
    const { requests, activity } = ledger;
    requestsOf(ledger, price).forEach((request, row) => {
      if (seenRequests.size === seenRequests.add(requests.id[row] ?? 0).size) return;
      const tally = tallyAt(requests, row);
      tally?.addRequest(request);
      if (tally) totals.addRequest(request);
    });
    const columns = COUNTED.map((name) => activity[name]);
    activity.id.forEach((id, row) => {
      if ((isRepeat && activity.isCopied[row]) || seenSteps.size === seenSteps.add(id).size) return;
      const tally = tallyAt(activity, row);
      tally?.addActivity(columns, row);
      if (tally) totals.addActivity(columns, row);
    });
    // A duplicate that does not say it is one is still a session in the list.
    if (!reached.size && !isRepeat && !ledger.forkOf) tallyAt(activity, activity.id.length - 1);
    for (const tally of reached.size ? [totals, ...reached] : [])
      tally.addSession(firstOfLine(listing.id, originals), listing, ledger);
  }
  return { totals, groups };
}

/** The sessions that one row of a report counts, newest first. */
export async function sessionsCounted(
  library: Library,
  by: Grouping,
  key: string | null,
  filters: HistoryFilters,
): Promise<Listing[]> {
  const counted = new Set((await count(library, by, filters)).groups.get(key)?.listings);
  return library.listings.filter((listing) => counted.has(listing));
}

/** Usage and activity. Here `since` and `until` bound each request and step, so a long session is split between periods. */
export async function usageReport(library: Library, by: Grouping, given: HistoryFilters = {}): Promise<UsageReport> {
  // By session, a limit keeps the costliest and not the newest.
  const [filters, most] = by === 'session' ? [{ ...given, limit: undefined }, given.limit] : [given, undefined];
  const { totals, groups } = await count(library, by, filters);
  const named = ({ listings: [listing] }: Tally): Named | undefined => {
    if (by !== 'session' || !listing) return undefined;
    const { title, source, project, updatedAt } = listing;
    return { title, source, project, updatedAt };
  };
  const rows = [...groups].map(([key, tally]) => ({ key, ...named(tally), ...tally.figures() }));
  rows.sort((a, b) => {
    if (a.key === null || b.key === null) return a.key === null ? 1 : -1;
    const byFigures = isByTime(by)
      ? 0
      : by === 'tool'
        ? b.toolCalls - a.toolCalls
        : (b.costUsd ?? 0) - (a.costUsd ?? 0) || b.sessions - a.sessions;
    return byFigures || (a.key < b.key ? -1 : 1);
  });
  return { by, totals: totals.figures(await unreadIn(library, filters)), groups: rows.slice(0, most) };
}
