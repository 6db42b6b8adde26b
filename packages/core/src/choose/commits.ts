import type { Listing } from '@vibe-replay/discovery';
import type { HistoryFilters, Library } from '@vibe-replay/history';
import { commitsTarget, Repository, why } from '@vibe-replay/history/links';
import { plural, UserError } from '@vibe-replay/model';
import type { Chooser } from './chooser.ts';

/** The sessions behind a range, in the order of their first commits. A guess is not enough to share a session on. */
export async function sessionsBehind(
  { host, onNotice }: Chooser,
  range: string,
  openLibrary: () => Promise<{ library: Library; filters: HistoryFilters }>,
): Promise<Listing[]> {
  const target = commitsTarget(Repository.at(host, host.cwd), range);
  if (!target.hashes.length) throw new UserError(`${range} has no commits, merges aside. Give the older end first.`);
  const { library, filters } = await openLibrary();
  const { commits, links } = await why(library, target, await library.select({ ...filters, limit: undefined }));
  const known = links.filter(({ evidence, listing }) => evidence !== 'guess' && listing);
  const newest = [...new Set(known.map(({ listing }) => listing))].slice(0, filters.limit);
  const firm = known.filter(({ listing }) => newest.includes(listing)).reverse();
  const listings = [...new Set(firm.flatMap(({ listing }) => listing ?? []))];
  if (!listings.length)
    throw new UserError(`No session is known to be behind ${range}. "vibe-replay link add" states one.`);
  const linked = new Set(firm.map(({ commit }) => commit)).size;
  onNotice?.(
    `Found ${plural(listings.length, 'session')} behind ${linked} of ${plural(commits.length, 'commit')}. Each is included whole.`,
  );
  return listings;
}
