import { archivedTest } from '@vibe-replay/archive';
import type { Catalogue } from '@vibe-replay/catalogue';
import { type Listing, sessionKey } from '@vibe-replay/discovery';
import { statOf } from '@vibe-replay/platform';

/** Archiving compresses a grown file whole, so a session of this size is not copied after every turn. */
const LARGE_BYTES = 5_000_000;
const LARGE_INTERVAL_MS = 30 * 60_000;

/** The sessions that have changed since they were archived: those to copy now, and how many can wait. */
export function dueForArchive(
  { listings, archive }: Catalogue,
  ended: (string | null)[],
  now: number,
  /** Picks unchanged sessions too, to have their hashes checked. */
  needsCheck: (live: Listing) => boolean = () => false,
): { due: Listing[]; deferred: number } {
  const copies = new Map(archive.listings.filter(({ host }) => !host).map((copy) => [sessionKey(copy), copy]));
  const isArchived = archivedTest(archive.entries.filter(({ host }) => !host));
  const changed = listings
    .flatMap((listing) => (listing.archived || listing.host ? (listing.live ?? []) : listing))
    .filter((live) =>
      [live.original ?? live, ...(live.twins ?? [])].some((file) => !isArchived(file) || needsCheck(file)),
    );
  const due = changed.filter((live) => {
    const copy = copies.get(sessionKey(live));
    if (!copy || copy.size < LARGE_BYTES || ended.includes(live.id)) return true;
    return Math.abs(now - (statOf(copy.path)?.mtimeMs ?? 0)) >= LARGE_INTERVAL_MS;
  });
  return { due, deferred: changed.length - due.length };
}
