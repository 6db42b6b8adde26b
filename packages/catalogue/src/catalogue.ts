import { basename, dirname, resolve } from 'node:path';
import { type FoundInArchive, searchArchives, sweepMirrors } from '@vibe-replay/archive';
import {
  applyFilters,
  contextFor,
  type Filters,
  type Found,
  type Listing,
  NO_PROGRESS,
  newestFirst,
  openFile,
  type Progress,
  rootsOf,
  SOURCES,
  type Source,
  saveCache,
  sessionKey,
} from '@vibe-replay/discovery';
import { grouped } from '@vibe-replay/model';
import { type Host, isFolder } from '@vibe-replay/platform';
import { markDamaged } from './damage.ts';
import { type FoundInRoot, findInRepository, findInRoot } from './roots.ts';
import { eachOnce, withoutTag } from './same-id.ts';

export interface Catalogue {
  /** Newest first, each session once. */
  listings: Listing[];
  /** What the assistants themselves have. */
  bySource: (Found & { source: Source })[];
  /** All that the user's archive has, live sessions included. */
  archive: FoundInArchive;
  roots: FoundInRoot[];
}

/** What a search met in each place, before any filter. */
export type Searched = Omit<Catalogue, 'listings'>;

export const findsOf = ({ bySource, archive, roots }: Searched): Found[] => [...bySource, archive, ...roots];

/** The files that could not be read, as against those that were passed over on purpose. */
export const failuresOf = (searched: Searched): Found['skipped'] =>
  findsOf(searched)
    .flatMap(({ skipped }) => skipped)
    .filter(({ failed }) => failed);

/** The archive's sessions that no live one stands for. Where it kept several files with one id, each may be a conversation. */
function archivedBeside(live: Listing[], { listings, entries }: FoundInArchive): Listing[] {
  if (!listings.length) return [];
  const liveFiles = grouped(live, sessionKey);
  const own = entries.filter(({ host }) => !host);
  const ownEntries = grouped(own, sessionKey);
  return listings.flatMap((latest) => {
    const liveCount = liveFiles.get(sessionKey(latest))?.length ?? 0;
    const kept = ownEntries.get(sessionKey(latest)) ?? [];
    // Entries in another archive folder have the same name there, and are earlier states.
    const files = new Set(kept.map(({ path }) => basename(dirname(path))));
    if (files.size > Math.max(1, liveCount)) return [...new Set([latest, ...kept])];
    return liveCount ? [] : latest;
  });
}

/**
 * Every session in the assistants' own folders, the user's archive and any further roots. `namedRootsOnly` is for
 * what is sent on: it leaves out the roots of the config file and the repository's checkpoints, which can hold other people's sessions.
 */
export async function findSessions(
  host: Host,
  options: Filters & { idPrefix?: string; namedRootsOnly?: boolean } = {},
  progress: Progress = NO_PROGRESS,
): Promise<Catalogue> {
  const context = contextFor(host, progress, withoutTag(options.idPrefix ?? ''));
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
    if (root.flag || !options.namedRootsOnly) roots.push(await findInRoot(root, context));
  const checkpoints = options.namedRootsOnly ? null : await findInRepository(context);
  if (checkpoints) roots.push(checkpoints);
  for (const found of [...bySource, ...roots]) markDamaged(found, context.cache);
  const live = newestFirst(bySource.flatMap((found) => found.listings));
  const others = roots.flatMap((found) => newestFirst(found.listings));
  const unique = await eachOnce([...live, ...archivedBeside(live, archive), ...others], context.cache);
  saveCache(context, sweepMirrors);
  return { listings: applyFilters(newestFirst(unique), options, host), bySource, archive, roots };
}

/** The sessions in a file, or at any depth of a folder. Only a folder has `roots`, which tell what was not read. */
export async function findAtPath(
  path: string,
  host: Host,
  progress: Progress = NO_PROGRESS,
  idPrefix = '',
): Promise<Catalogue> {
  const archive = { listings: [], entries: [], places: [], skipped: [] };
  if (!isFolder(path))
    return { listings: await openFile(path, host, progress, idPrefix), bySource: [], archive, roots: [] };
  const context = contextFor(host, progress, withoutTag(idPrefix));
  const folder = resolve(path);
  const root = await findInRoot({ path: folder, label: null, flag: folder }, context);
  markDamaged(root, context.cache);
  const listings = await eachOnce(newestFirst(root.listings), context.cache);
  saveCache(context, sweepMirrors);
  return { listings, bySource: [], archive, roots: [root] };
}
