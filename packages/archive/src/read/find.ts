import { basename, sep } from 'node:path';
import {
  type Description,
  type Found,
  type Listing,
  noteFailures,
  type SearchContext,
  sessionKey,
  toDescription,
} from '@vibe-replay/discovery';
import { fields, list, string } from '@vibe-replay/model';
import { entriesOf, type Host, type OnUnreadable, reasonOf, stampOf, statOf } from '@vibe-replay/platform';
import { type Copy, copyTag, type Entry, gzipPath, latestCopy, readEntry, sizeOfFiles } from '../entry.ts';
import { ENTRY_NAME, machineName, safeName } from '../locate.ts';
import { loadCopy, sweepMirrors } from './mirror.ts';

export interface ArchivedListing extends Listing {
  archived: true;
  /** The size of its files, unpacked. */
  size: number;
  /** Tells this copy from the session's others. */
  tag: string;
  /** The tags of all copies in its entry. */
  tags: string[];
}

export interface FoundInArchive extends Found {
  /** Each session once. */
  listings: ArchivedListing[];
  /** The latest copy in every entry. A session has an entry for each machine, and for each file with its id. */
  entries: ArchivedListing[];
}

/** What the cache keeps of an entry. */
type Summary = Description &
  Pick<ArchivedListing, 'source' | 'assistant' | 'host' | 'size' | 'tag' | 'tags'> & { stamp: string };

const summarise = (entry: Entry, copy: Copy = latestCopy(entry)): Summary => ({
  ...copy.description,
  source: entry.source,
  assistant: entry.assistant,
  host: entry.host,
  stamp: copy.stamp,
  size: sizeOfFiles(copy.files),
  tag: copyTag(copy),
  tags: entry.copies.map(copyTag),
});

/** The copy with this tag. If another run has since replaced it with one that has all of it, that is the latest. */
export const copyIn = (entry: Entry, tag: string): Copy =>
  entry.copies.findLast((copy) => copyTag(copy) === tag) ?? latestCopy(entry);

function listingOf(path: string, summary: unknown, isOwn: boolean, host: Host): ArchivedListing | null {
  const description = toDescription(summary);
  const known = fields(summary);
  if (!description) return null;
  const tag = String(known.tag);
  // Not a spread, which is several times slower with this many fields.
  return Object.assign<Description, Omit<ArchivedListing, keyof Description>>(description, {
    source: String(known.source),
    assistant: String(known.assistant),
    path,
    archived: true,
    host: isOwn ? undefined : String(known.host),
    size: Number(known.size),
    tag,
    tags: list(known.tags).map(String),
    stamp: () => string(known.stamp) ?? '',
    parts: async () =>
      [path, ...copyIn(readEntry(path), tag).files.map(({ sha256 }) => gzipPath(path, sha256))].map((each) => ({
        path: each,
      })),
    async load(progress) {
      const entry = readEntry(path);
      return loadCopy(path, entry.source, copyIn(entry, tag), { host, progress });
    },
  });
}

/** A listing for each copy in this one's entry, oldest first. */
export function copiesBeside({ path, host: machine }: ArchivedListing, host: Host): ArchivedListing[] {
  const entry = readEntry(path);
  return entry.copies.flatMap((copy) => listingOf(path, summarise(entry, copy), !machine, host) ?? []);
}

function isLater(listing: ArchivedListing, rival: ArchivedListing): boolean {
  if (listing.updatedAt !== rival.updatedAt) return (listing.updatedAt ?? '') > (rival.updatedAt ?? '');
  return listing.size === rival.size ? !listing.host : listing.size > rival.size;
}

/** Each session once, by its latest copy. Of two of one date the larger wins, and then this machine's. */
export function latestOfEach(listings: ArchivedListing[]): ArchivedListing[] {
  const latest = new Map<string, ArchivedListing>();
  for (const listing of listings) {
    const rival = latest.get(sessionKey(listing));
    if (!rival || isLater(listing, rival)) latest.set(sessionKey(listing), listing);
  }
  return [...latest.values()];
}

/** Syncing programs keep their own state, and deleted files, in folders that start with a dot. */
const visibleIn = (folder: string, onUnreadable: OnUnreadable): string[] =>
  entriesOf(folder, onUnreadable).filter((path) => !basename(path).startsWith('.'));

/** The sessions in any archive folder, whichever machines wrote them. */
export function findArchived(folder: string, { host, cache, progress, idPrefix }: SearchContext): FoundInArchive {
  const skipped: Found['skipped'] = [];
  const onUnreadable = noteFailures(skipped);
  const machines = visibleIn(folder, onUnreadable);
  const own = machines.length ? machineName(host) : null;
  const wanted = safeName(idPrefix);
  const all: ArchivedListing[] = [];
  if (machines.length) sweepMirrors(host);
  for (const machine of machines) {
    const isOwn = basename(machine) === own;
    const sessions = visibleIn(machine, onUnreadable)
      .flatMap((source) => entriesOf(source, onUnreadable))
      .filter((session) => !wanted || basename(session).startsWith(wanted));
    progress.start('Finding archived sessions', sessions.length);
    for (const session of sessions) {
      const path = session + sep + ENTRY_NAME;
      const stamp = stampOf(path);
      progress.advance(1);
      // The entry is written last, so a folder without one is still being filled.
      if (!stamp) continue;
      try {
        const listing =
          listingOf(path, cache.get(path, 'entry', stamp), isOwn, host) ??
          listingOf(path, cache.set(path, 'entry', stamp, summarise(readEntry(path))), isOwn, host);
        if (listing?.id.toLowerCase().startsWith(idPrefix)) all.push(listing);
      } catch (error) {
        onUnreadable(path, reasonOf(error));
      }
    }
  }
  const listings = latestOfEach(all);
  const places = [{ path: folder, exists: statOf(folder) !== null, sessions: listings.length }];
  return { listings, entries: all, places, skipped };
}
