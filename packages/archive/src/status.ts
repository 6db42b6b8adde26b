import { lstatSync } from 'node:fs';
import { type Found, type Listing, SOURCES, type Source, sessionKey } from '@vibe-replay/discovery';
import { entriesOf, type Host, statOf } from '@vibe-replay/platform';
import type { FoundInArchive } from './read/find.ts';

export const SOON_DAYS = 7;
const DAY_MS = 86_400_000;

export interface SourceStatus {
  /** The size of the files in the places where it keeps sessions. */
  bytes: number;
  /** Null for an assistant that keeps its sessions. */
  retentionDays: number | null;
  /** Sessions that it may delete within `SOON_DAYS`, and that the archive does not have as they are now. */
  expiring: number;
}

/** The size of a file, or of all below a folder. Links inside it are not followed. */
export function bytesAt(path: string, stat = statOf(path)): number {
  if (!stat?.isDirectory()) return stat?.size ?? 0;
  return entriesOf(path).reduce((sum, each) => {
    try {
      return sum + bytesAt(each, lstatSync(each));
    } catch {
      return sum;
    }
  }, 0);
}

/** Tells whether a session's assistant may delete it within `SOON_DAYS`. */
export function expiryTest(host: Host): (listing: Listing) => boolean {
  const retention = new Map(SOURCES.map((source) => [source.name, source.retentionDays?.(host) ?? null]));
  return ({ source, path }) => {
    const days = retention.get(source) ?? null;
    return days !== null && (statOf(path)?.mtimeMs ?? 0) < host.now() - (days - SOON_DAYS) * DAY_MS;
  };
}

/** Tells whether one of these entries has a session as it is now. */
export function archivedTest(entries: Listing[]): (live: Listing) => boolean {
  const stateOf = (listing: Listing): string => `${sessionKey(listing)} ${listing.stamp()}`;
  const states = new Set(entries.map(stateOf));
  return (live) => states.has(stateOf(live));
}

type FoundInSource = Found & { source: Source };

export function withStatuses(
  { bySource, archive }: { bySource: FoundInSource[]; archive: FoundInArchive },
  host: Host,
): (FoundInSource & SourceStatus)[] {
  const isSafe = archivedTest(archive.entries);
  const isDue = expiryTest(host);
  return bySource.map((found) => {
    const { source, listings, places } = found;
    const retentionDays = source.retentionDays?.(host) ?? null;
    const paths = [...places.flatMap(({ path }) => [path, `${path}-wal`]), ...(source.sideFolders?.(host) ?? [])];
    return {
      ...found,
      bytes: [...new Set(paths)].reduce((sum, path) => sum + bytesAt(path), 0),
      retentionDays,
      expiring: new Set(listings.filter((each) => isDue(each) && !isSafe(each)).map(({ id }) => id)).size,
    };
  });
}
