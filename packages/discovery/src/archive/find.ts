import { basename, sep } from 'node:path';
import { baseName, fields, string } from '@vibe-replay/model';
import { causeOf, entriesOf, type OnUnreadable, stampOf, statOf } from '../files.ts';
import type { Host } from '../host.ts';
import {
  type Description,
  type Found,
  type Listing,
  type SearchContext,
  sessionKey,
  toDescription,
} from '../source.ts';
import { EntryError, fullestCopy, gzipPath, latestCopy, mainFileOf, readEntry, sizeOfFiles } from './entry.ts';
import { ENTRY_NAME, machineName, safeName } from './locate.ts';
import { sweepMirrors } from './sweep.ts';

/** What is needed to tell which of two copies of a session is the fuller. */
interface Measures {
  size: number;
  mainName: string;
  /** Null where the main file is a shared database, whose size says nothing. */
  mainSize: number | null;
  /** The last stamp at which the live session was seen, and whether it had less than this copy then. */
  seenStamp: string;
  hadLess: boolean;
}

export interface ArchivedListing extends Listing {
  archived: true;
  measures: Measures;
}

export interface FoundInArchive extends Found {
  listings: ArchivedListing[];
}

/** What the cache keeps of an entry. */
type Summary = Description & Measures & { source: string; assistant: string; host: string; stamp: string };

function summarise(path: string): Summary {
  const entry = readEntry(path);
  const [copy, latest] = [fullestCopy(entry), latestCopy(entry)];
  const main = mainFileOf(copy);
  return {
    ...copy.description,
    source: entry.source,
    assistant: entry.assistant,
    host: entry.host,
    stamp: copy.stamp,
    size: sizeOfFiles(copy.files),
    mainName: baseName(copy.paths[0]),
    mainSize: main && !main.excerpt ? main.size : null,
    seenStamp: latest.stamp,
    hadLess: copy !== latest || copy.files.some(({ gone }) => gone),
  };
}

function listingOf(path: string, summary: unknown, isOwn: boolean, host: Host): ArchivedListing | null {
  const description = toDescription(summary);
  const known = fields(summary);
  if (!description) return null;
  // Not a spread, which is several times slower with this many fields.
  return Object.assign<Description, Omit<ArchivedListing, keyof Description>>(description, {
    source: String(known.source),
    assistant: String(known.assistant),
    path,
    archived: true,
    host: isOwn ? undefined : String(known.host),
    measures: {
      size: Number(known.size),
      mainName: String(known.mainName),
      mainSize: typeof known.mainSize === 'number' ? known.mainSize : null,
      seenStamp: String(known.seenStamp),
      hadLess: known.hadLess === true,
    },
    stamp: () => string(known.stamp) ?? '',
    parts: async () =>
      [path, ...fullestCopy(readEntry(path)).files.map(({ sha256 }) => gzipPath(path, sha256))].map((each) => ({
        path: each,
      })),
    async load(progress) {
      const { loadCopy } = await import('./mirror.ts');
      const entry = readEntry(path);
      return loadCopy(path, entry.source, fullestCopy(entry), { host, progress });
    },
  });
}

/** Each session once, by its fullest copy. This machine's wins a tie. */
export function fullestOfEach(listings: ArchivedListing[]): ArchivedListing[] {
  const fullest = new Map<string, ArchivedListing>();
  for (const listing of listings) {
    const rival = fullest.get(sessionKey(listing));
    const lead = rival ? listing.measures.size - rival.measures.size : 1;
    if (lead > 0 || (lead === 0 && !listing.host)) fullest.set(sessionKey(listing), listing);
  }
  return [...fullest.values()];
}

/** Syncing programs keep their own state, and deleted files, in folders that start with a dot. */
const visibleIn = (folder: string, onUnreadable: OnUnreadable): string[] =>
  entriesOf(folder, onUnreadable).filter((path) => !basename(path).startsWith('.'));

/** The sessions in any archive folder, whichever machines wrote them. */
export function findArchived(folder: string, { host, cache, progress, idPrefix }: SearchContext): FoundInArchive {
  const skipped: Found['skipped'] = [];
  const onUnreadable: OnUnreadable = (path, reason) => void skipped.push({ path, reason, failed: true });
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
          listingOf(path, cache.get(path, 'archive', stamp), isOwn, host) ??
          listingOf(path, cache.set(path, 'archive', stamp, summarise(path)), isOwn, host);
        if (listing?.id.toLowerCase().startsWith(idPrefix)) all.push(listing);
      } catch (error) {
        onUnreadable(path, error instanceof EntryError ? error.reason : causeOf(error));
      }
    }
  }
  const listings = fullestOfEach(all);
  return { listings, places: [{ path: folder, exists: statOf(folder) !== null, sessions: listings.length }], skipped };
}

/** Above zero if the archived copy is the fuller, below if the live one is, judged without reading either. */
export function compareWithLive({ measures, updatedAt }: ArchivedListing, live: Listing): number {
  const { mainName, mainSize, seenStamp, hadLess } = measures;
  if (hadLess && live.stamp() === seenStamp) return 1;
  if (baseName(live.path) === mainName && mainSize !== null) return mainSize - (statOf(live.path)?.size ?? 0);
  // A session that has left its database lives on in a poorer record, whose date can be later.
  if (mainSize === null && !(live.paths ?? [live.path]).map(baseName).includes(mainName)) return 1;
  const [archivedAt, liveAt] = [updatedAt ?? '', live.updatedAt ?? ''];
  return Number(archivedAt > liveAt) - Number(archivedAt < liveAt);
}
