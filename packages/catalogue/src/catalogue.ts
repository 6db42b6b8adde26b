import { statSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { UserError } from '@vibe-replay/model';
import { causeOf, type Host, isSqliteFile, ownFiles, statOf } from '@vibe-replay/platform';
import { type FoundInArchive, findArchived, latestOfEach } from '../../archive/src/read/find.ts';
import { archiveTrouble, ownArchives } from '../../archive/src/locate.ts';
import { sweepMirrors } from '../../archive/src/read/sweep.ts';
import { READERS, SOURCES } from '../../discovery/src/assistants/registry.ts';
import {
  type Found,
  joinFinds,
  type Listing,
  NO_PROGRESS,
  type Progress,
  type SearchContext,
  type Source,
  sessionKey,
} from '../../discovery/src/kit/source.ts';
import { type FoundInRoot, findInRoot, rootsOf } from './roots.ts';
import { Cache } from '../../discovery/src/listing/cache.ts';
import { applyFilters, type Filters } from '../../discovery/src/listing/filters.ts';
import { outdateOrigins } from '../../discovery/src/listing/origins.ts';
import { promptCache } from '../../discovery/src/listing/prompt-history.ts';

export interface Catalogue {
  /** Newest first, each session once. */
  listings: Listing[];
  /** What the assistants themselves have. */
  bySource: (Found & { source: Source })[];
  /** All that the user's archive has, live sessions included. */
  archive: FoundInArchive;
  roots: FoundInRoot[];
}

const contextFor = (host: Host, progress: Progress, idPrefix = ''): SearchContext => ({
  host,
  cache: new Cache(ownFiles(host).catalogue),
  progress,
  idPrefix,
});

/** Saves the list cache, and passes on what it learnt of changed and deleted files to the other caches. */
function saveCache({ host, cache }: SearchContext): void {
  const missingRoots = rootsOf({ ...host, roots: [] }).flatMap(({ path }) => (statOf(path) ? [] : path));
  cache.save(missingRoots, (paths) => {
    outdateOrigins(host, paths);
    promptCache(host).save();
    sweepMirrors(host);
  });
}

export function newestFirst(listings: Listing[]): Listing[] {
  return listings
    .map((listing) => ({ listing, key: `${listing.updatedAt ?? ''} ${listing.id}` }))
    .sort((a, b) => (a.key < b.key ? 1 : -1))
    .map(({ listing }) => listing);
}

/** Without `folders`, the user's own. */
function searchArchives(folders: string[] | undefined, context: SearchContext): FoundInArchive {
  const all = (folders ?? ownArchives(context.host)).map((folder) => findArchived(folder, context));
  const { places, skipped } = joinFinds(all);
  const trouble = folders ? null : archiveTrouble(context.host);
  if (trouble && !skipped.some(({ path }) => path === trouble.path)) skipped.push(trouble);
  // This machine now writes to the first folder, so what it left in another is an earlier state.
  const inFirst = new Set(all[0]?.entries.filter(({ host }) => !host).map(sessionKey));
  const current = all.flatMap(({ listings }, index) =>
    listings.filter((listing) => !index || listing.host || !inFirst.has(sessionKey(listing))),
  );
  return { listings: latestOfEach(current), entries: all.flatMap(({ entries }) => entries), places, skipped };
}

/** The sessions in these archive folders, or else in the user's own. */
export function findInArchives(
  folders: string[] | undefined,
  host: Host,
  progress: Progress = NO_PROGRESS,
  idPrefix = '',
): FoundInArchive {
  const context = contextFor(host, progress, idPrefix);
  const found = searchArchives(folders, context);
  saveCache(context);
  return found;
}

/** A record beats a replay of it, a whole replay an excerpt, a live session an archived one, and then the later wins. */
function isFuller(listing: Listing, known: Listing): boolean {
  const rank = ({ bundled, isExcerpt }: Listing): number => (bundled ? Number(!isExcerpt) : 2);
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
  // All sources, since they are what tells a home from other folders.
  for (const root of rootsOf(host))
    if (root.flag || !options.namedRootsOnly) roots.push(await findInRoot(root, SOURCES, context));
  saveCache(context);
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

/** The sessions in one file, whose kind is recognised by its content. */
export async function openFile(
  path: string,
  host: Host,
  progress: Progress = NO_PROGRESS,
  idPrefix = '',
): Promise<Listing[]> {
  try {
    const stat = statSync(path);
    if (!stat.isFile()) throw new UserError(`${path} is not a regular file. Give the path of one session file.`);
    if (stat.size === 0) throw new UserError(`${path} is empty. Run "vibe-replay list" to see your sessions.`);
    const context = contextFor(host, progress, idPrefix);
    for (const reader of READERS) {
      const listings = await reader.open(path, context);
      if (listings) return listings;
    }
  } catch (error) {
    throw error instanceof UserError ? error : new UserError(`Cannot read ${path}: ${causeOf(error)}.`);
  }
  throw new UserError(
    `${path} is not a session: it holds no messages of an assistant that we know, in UTF-8, and is not a replay or JSON export.\n` +
      'Run "vibe-replay list" to see your sessions.',
  );
}

/** Whether a file is an assistant's own record, which no output may replace. */
export async function isAssistantFile(path: string, host: Host): Promise<boolean> {
  if (isSqliteFile(path) || /[\\/]\.(?:claude|cursor)[\\/][^\\/]+\.jsonl?$|\.(?:vsc)?db-\w+$/.test(resolve(path)))
    return true;
  const context = contextFor(host, NO_PROGRESS);
  for (const source of SOURCES) if (await source.open(path, context).catch(() => true)) return true;
  return false;
}
