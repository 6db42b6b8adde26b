import { basename } from 'node:path';
import { type FoundInArchive, searchArchives, sweepMirrors } from '@vibe-replay/archive';
import {
  applyFilters,
  contextFor,
  type Filters,
  type Found,
  type Listing,
  NO_PROGRESS,
  newestFirst,
  type Progress,
  rootsOf,
  SOURCES,
  type Source,
  saveCache,
  sessionKey,
} from '@vibe-replay/discovery';
import { type Host, statOf } from '@vibe-replay/platform';
import { type FoundInRoot, findInRoot } from './roots.ts';

export interface Catalogue {
  /** Newest first, each session once. */
  listings: Listing[];
  /** What the assistants themselves have. */
  bySource: (Found & { source: Source })[];
  /** All that the user's archive has, live sessions included. */
  archive: FoundInArchive;
  roots: FoundInRoot[];
}

/** An assistant's own record ranks above a whole replay, and that above an excerpt. */
function rank({ bundled, isExcerpt }: Listing): number {
  if (!bundled) return 2;
  return isExcerpt ? 0 : 1;
}

/** A record beats a replay of it, a whole replay an excerpt, a live session an archived one, and then the later wins. */
function isFuller(listing: Listing, known: Listing): boolean {
  if (rank(listing) !== rank(known)) return rank(listing) > rank(known);
  if (listing.archived && !known.archived) return false;
  // Some sessions have only their file's date, which copying renews.
  const isSameFile =
    basename(listing.path) === basename(known.path) && statOf(listing.path)?.size === statOf(known.path)?.size;
  return !isSameFile && (listing.updatedAt ?? '') > (known.updatedAt ?? '');
}

/**
 * Every session in the assistants' own folders, the user's archive and any further roots. `namedRootsOnly` is for
 * what is sent on: it leaves out the roots of the config file, which can hold other people's sessions.
 */
export async function findSessions(
  host: Host,
  options: Filters & { idPrefix?: string; namedRootsOnly?: boolean } = {},
  progress: Progress = NO_PROGRESS,
): Promise<Catalogue> {
  const context = contextFor(host, progress, options.idPrefix);
  const bySource: Catalogue['bySource'] = [];
  for (const source of SOURCES) {
    if (!options.source || source.name === options.source) bySource.push({ source, ...(await source.find(context)) });
    // A whole id needs no further search, and so a Claude Code session never waits for SQLite.
    if (bySource.at(-1)?.listings.some(({ id }) => id.toLowerCase() === context.idPrefix)) break;
  }
  const archive = searchArchives(undefined, context);
  const roots: FoundInRoot[] = [];
  // A root is searched for every assistant, whatever the filter: their folders are what shows it to be a home.
  for (const root of rootsOf(host))
    if (root.flag || !options.namedRootsOnly) roots.push(await findInRoot(root, SOURCES, context));
  saveCache(context, sweepMirrors);
  // A session that moved to a worktree's folder can leave an older copy behind.
  const unique = new Map<string, Listing>();
  for (const listing of newestFirst(bySource.flatMap((found) => found.listings))) {
    const newest = unique.get(sessionKey(listing));
    if (newest) newest.twins = [...(newest.twins ?? []), listing];
    else unique.set(sessionKey(listing), listing);
  }
  for (const listing of archive.listings)
    if (!unique.has(sessionKey(listing))) unique.set(sessionKey(listing), listing);
  for (const listing of roots.flatMap(({ listings }) => listings)) {
    const known = unique.get(sessionKey(listing));
    const live = known && (known.host || known.archived ? known.live : known);
    if (!known || isFuller(listing, known)) unique.set(sessionKey(listing), Object.assign(listing, { live }));
  }
  return { listings: applyFilters(newestFirst([...unique.values()]), options, host), bySource, archive, roots };
}
