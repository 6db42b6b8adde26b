import {
  contextFor,
  joinFinds,
  NO_PROGRESS,
  type Progress,
  type SearchContext,
  saveCache,
  sessionKey,
} from '@vibe-replay/discovery';
import type { Host } from '@vibe-replay/platform';
import { archiveTrouble, ownArchives } from '../locate.ts';
import { type FoundInArchive, findArchived, latestOfEach } from './find.ts';
import { sweepMirrors } from './mirror.ts';

/** Without `folders`, the user's own. */
export function searchArchives(folders: string[] | undefined, context: SearchContext): FoundInArchive {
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
  saveCache(context, sweepMirrors);
  return found;
}
