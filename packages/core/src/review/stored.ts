import { openReview } from '@vibe-replay/discovery';
import { UserError } from '@vibe-replay/model';
import type { Host } from '@vibe-replay/platform';
import type { FoundReview } from './find.ts';

/** Reads copies of one review. The diff is the first one's, and the sessions will have the comments of all. */
export async function readReview([first, ...others]: [string, ...string[]], host: Host): Promise<FoundReview> {
  const { review, listings } = await openReview(first, host);
  for (const path of others) {
    const copy = await openReview(path, host);
    if (copy.review.head !== review.head || copy.review.base !== review.base)
      throw new UserError(`${first} and ${path} review different commits, so they cannot be merged.`);
    listings.push(...copy.listings);
  }
  return { review, listings, paths: [first, ...others] };
}
