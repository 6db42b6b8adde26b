import { type Catalogue, type Listing, sessionKey, statOf } from '@vibe-replay/discovery';

/** Archiving compresses a grown file whole, so a session of this size is not copied after every turn. */
const LARGE_BYTES = 5_000_000;
const LARGE_INTERVAL_MS = 30 * 60_000;

/** The sessions that have changed since they were archived: those to copy now, and how many can wait. */
export function dueForArchive(
  { listings, archive }: Catalogue,
  ended: (string | null)[],
  now: number,
): { due: Listing[]; deferred: number } {
  const copies = new Map(archive.listings.filter(({ host }) => !host).map((copy) => [sessionKey(copy), copy]));
  const changed = listings
    .flatMap((listing) => (listing.archived || listing.host ? (listing.live ?? []) : listing))
    .filter((live) => copies.get(sessionKey(live))?.measures.seenStamp !== live.stamp());
  const due = changed.filter((live) => {
    const copy = copies.get(sessionKey(live));
    if (!copy || copy.measures.size < LARGE_BYTES || ended.includes(live.id)) return true;
    return Math.abs(now - (statOf(copy.path)?.mtimeMs ?? 0)) >= LARGE_INTERVAL_MS;
  });
  return { due, deferred: changed.length - due.length };
}
