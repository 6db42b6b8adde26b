import { dirname } from 'node:path';
import type { Filters, Listing } from '@vibe-replay/discovery';
import { replayName } from '@vibe-replay/export/site';
import { UserError } from '@vibe-replay/model';
import { isSameFile } from '@vibe-replay/platform';
import { foundAny, whyEmpty } from '../choose/catalogue.ts';
import { type Chooser, searchOwn } from '../choose/chooser.ts';

/** The sessions for the site in `folder`, where none is named. */
export async function chooseForSite(chooser: Chooser, folder: string, filters: Filters): Promise<Listing[]> {
  const catalogue = await searchOwn(chooser, filters);
  if (!catalogue.listings.length) {
    throw new UserError(
      foundAny(catalogue)
        ? 'No session of yours passes those filters. "vibe-replay list" shows all.'
        : whyEmpty(catalogue, chooser.host),
    );
  }
  // A root can hold the site itself. Its replays are left out, or each would be written over itself.
  const isInSite = (listing: Listing): boolean =>
    isSameFile(dirname(listing.path), folder) && listing.path.endsWith(replayName(listing));
  return catalogue.listings.filter((listing) => !isInSite(listing));
}
