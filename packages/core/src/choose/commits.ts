import { type Listing, sessionKey } from '@vibe-replay/discovery';
import type { HistoryFilters, Library } from '@vibe-replay/history';
import { Repository } from '@vibe-replay/history/links';
import { plural, UserError } from '@vibe-replay/model';
import { findReview } from '../review/find.ts';
import { rangeOf } from '../review/range.ts';
import type { Chooser } from './chooser.ts';

/** The sessions behind a range, in the order of their first commits. As in a review, each is confined to that work. */
export async function sessionsBehind(
  { host, onNotice }: Chooser,
  text: string,
  openLibrary: () => Promise<{ library: Library; filters: HistoryFilters }>,
): Promise<Listing[]> {
  const range = rangeOf(Repository.at(host, host.cwd), text);
  const { library, filters } = await openLibrary();
  const { review, listings: all } = await findReview(range, library);
  const passing = new Set((await library.select({ ...filters, limit: undefined })).map(sessionKey));
  const behind = all.filter((listing) => passing.has(sessionKey(listing)));
  const listings = behind.slice(Math.max(0, behind.length - (filters.limit ?? behind.length)));
  if (!listings.length)
    throw new UserError(`No session is known to be behind ${text}. "vibe-replay link add" states one.`);
  const commits = review.commits.filter(({ isMerge, sessionIds }) => !isMerge || sessionIds.length);
  const linked = commits.filter(({ sessionIds }) => listings.some(({ id }) => sessionIds.includes(id))).length;
  onNotice?.(
    `Found ${plural(listings.length, 'session')} behind ${linked} of ${plural(commits.length, 'commit')}. Only the tasks behind them are included.`,
  );
  return listings;
}
