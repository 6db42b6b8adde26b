import { lstatSync } from 'node:fs';
import {
  type Catalogue,
  compareWithLive,
  entriesOf,
  type Host,
  type Listing,
  sessionKey,
  statOf,
} from '@vibe-replay/discovery';

export const SOON_DAYS = 7;
const DAY_MS = 86_400_000;

export interface SourceStatus {
  /** The size of the files in the places where it keeps sessions. */
  bytes: number;
  /** Null for an assistant that keeps its sessions. */
  retentionDays: number | null;
  /** Sessions that it may delete within `SOON_DAYS`, and of which the archive has less. */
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

export function withStatuses(
  { bySource, archive }: Catalogue,
  host: Host,
): (Catalogue['bySource'][number] & SourceStatus)[] {
  const archived = new Map(archive.listings.map((listing) => [sessionKey(listing), listing]));
  const isSafe = (live: Listing): boolean => {
    const copy = archived.get(sessionKey(live));
    return !!copy && compareWithLive(copy, live) >= 0;
  };
  return bySource.map((found) => {
    const { source, listings, places } = found;
    const retentionDays = source.retentionDays?.(host) ?? null;
    const isDue = ({ path }: Listing): boolean =>
      retentionDays !== null && (statOf(path)?.mtimeMs ?? 0) < host.now() - (retentionDays - SOON_DAYS) * DAY_MS;
    const paths = [...places.flatMap(({ path }) => [path, `${path}-wal`]), ...(source.sideFolders?.(host) ?? [])];
    return {
      ...found,
      bytes: [...new Set(paths)].reduce((sum, path) => sum + bytesAt(path), 0),
      retentionDays,
      expiring: new Set(listings.filter((each) => isDue(each) && !isSafe(each)).map(({ id }) => id)).size,
    };
  });
}
