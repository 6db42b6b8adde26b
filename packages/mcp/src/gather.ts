import { setImmediate } from 'node:timers/promises';
import type { Listing } from '@vibe-replay/discovery';
import type { Digest } from '@vibe-replay/history';
import type { Call } from './call.ts';
import { type Page, REPLY_BYTES } from './reply.ts';

const YIELD_EVERY_MS = 50;

/**
 * A page of the conversations that `describe` accepts. It looks at no more of them than the page needs,
 * and when time runs out it ends early, with a cursor.
 */
export async function gather(
  call: Call,
  listings: Listing[],
  { cursor, limit }: { cursor?: string; limit: number },
  describe: (listing: Listing, digest: Digest) => object | null,
): Promise<Page> {
  const page: Page = { name: 'conversations', items: [], cursors: [] };
  const start = Number(cursor ?? 0);
  // The first few are read at once, so that a short list need not wait for a whole history to be indexed.
  const near = await call.digests(listings.slice(start, start + limit * 2));
  let size = 0;
  let yieldedAt = performance.now();
  for (const [offset, listing] of listings.slice(start).entries()) {
    if (page.items.length >= limit || size > REPLY_BYTES || (offset && call.isOverdue))
      return { ...page, cursors: [...page.cursors, start + offset] };
    if (offset === limit * 2) await call.prepare(listings);
    const digest = (offset < limit * 2 ? near : await call.digests([listing])).get(listing);
    const item = digest && describe(listing, digest);
    if (item) {
      page.items.push(item);
      page.cursors.push(start + offset);
      size += JSON.stringify(item).length;
    }
    // Other requests get their turn during a long scan.
    if (performance.now() > yieldedAt + YIELD_EVERY_MS) {
      yieldedAt = performance.now();
      await setImmediate();
    }
  }
  return page;
}
